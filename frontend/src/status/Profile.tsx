import { Plus, UserRound } from "lucide-react";
import { useState } from "react";
import { toggleOverlay } from "../app/overlay";
import { useSettings } from "../app/settings";
import { host } from "../backend";
import { attempt } from "../conversation/note";
import { Button } from "../ui/Button";
import { Menu, MenuChoices, MenuItem, MenuSeparator } from "../ui/Menu";

/** Names the profile. The window can also open another one's. */
export function Profile() {
  const profile = useSettings((s) => s.info?.profile);
  const [names, setNames] = useState<string[]>([]);
  const shell = host.remote ? undefined : host.shell;
  if (!profile || (!shell && profile === "default")) return null;
  const name = (
    <>
      <UserRound className="size-3" /> {profile}
    </>
  );
  if (!shell) {
    return (
      <span title="Profile" className="flex items-center gap-1.5 px-1.5">
        {name}
      </span>
    );
  }
  return (
    <Menu
      onOpenChange={(open) => open && shell.Profiles().then(setNames)}
      trigger={
        <Button look="quiet" title="Profile" data-tour="profile">
          {name}
        </Button>
      }
    >
      <MenuChoices
        value={profile}
        choices={names.map((value) => ({ value, label: value }))}
        onChange={(to) => to !== profile && attempt(shell.OpenProfile(to))}
      />
      <MenuSeparator />
      <MenuItem onSelect={() => toggleOverlay("profile")}>
        <Plus /> New profile
      </MenuItem>
    </Menu>
  );
}
