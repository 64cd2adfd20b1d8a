import clsx from "clsx";
import {
  ArrowLeft,
  ArrowRight,
  CircleAlert,
  Ellipsis,
  ExternalLink,
  RotateCw,
  SquareDashedMousePointer,
  X,
} from "lucide-react";
import { createRef, useState } from "react";
import { useHome } from "../app/settings";
import { type browser, host, Preview } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { Input } from "../ui/Field";
import { count, withTilde } from "../ui/format";
import { useShortcut } from "../ui/keys";
import { Menu, MenuChoices, MenuItem, MenuSeparator, MenuToggle } from "../ui/Menu";
import { focusPage } from "./Keyboard";
import { act, usePane } from "./pane";

const address = createRef<HTMLInputElement>();

export const focusAddress = () => address.current?.focus();

const devices = [
  { value: "fit", label: "Fit the pane" },
  { value: "phone", label: "Phone", hint: "390 wide" },
  { value: "tablet", label: "Tablet", hint: "820 wide" },
] as const;

export function Toolbar({ tab }: { tab?: browser.TabInfo }) {
  const device = usePane((s) => s.device);
  const picking = usePane((s) => !!s.picking);
  const showConsole = usePane((s) => !!s.console);
  const throwaway = usePane((s) => s.state?.throwaway);
  const id = tab?.id ?? 0;
  useShortcut("Mod+L", focusAddress);
  return (
    <div className="flex h-9.75 shrink-0 items-center gap-0.5 border-b px-2">
      <IconButton icon={ArrowLeft} label="Back" disabled={!tab?.back} onClick={() => act(Preview.Step, id, -1)} />
      <IconButton icon={ArrowRight} label="Forward" disabled={!tab?.forward} onClick={() => act(Preview.Step, id, 1)} />
      <IconButton
        icon={tab?.loading ? X : RotateCw}
        label={tab?.loading ? "Stop loading" : "Reload"}
        disabled={!tab?.url}
        onClick={() => act(tab?.loading ? Preview.StopLoading : Preview.Reload, id)}
      />
      <Address url={tab?.url ?? ""} />
      {!!tab?.errors && (
        <Button
          look="quiet"
          aria-label={count(tab.errors, "error")}
          aria-pressed={showConsole}
          className="text-xs"
          onClick={() => usePane.setState({ console: !showConsole })}
        >
          <CircleAlert className="size-3.5 text-bad" /> {tab.errors}
        </Button>
      )}
      <IconButton
        icon={SquareDashedMousePointer}
        label="Pick an element to talk about"
        aria-pressed={picking}
        disabled={!tab?.awake || tab.kind !== "page"}
        className={clsx(picking && "bg-selected")}
        onClick={() => usePane.setState({ picking: !picking, element: undefined })}
      />
      <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
        <MenuChoices value={device} choices={devices} onChange={(device) => usePane.setState({ device })} />
        <MenuSeparator />
        <MenuToggle label="Console" checked={showConsole} onChange={(console) => usePane.setState({ console })} />
        {tab?.link?.startsWith("http") && (
          <MenuItem onSelect={() => host.openLink(tab.link ?? "")}>
            <ExternalLink /> Open in my browser
          </MenuItem>
        )}
        {throwaway && (
          <p className="max-w-56 px-2 py-1 text-xs text-dim">
            Another Hermes has the saved logins, so none is used or kept here.
          </p>
        )}
      </Menu>
    </div>
  );
}

function Address({ url }: { url: string }) {
  // While the user types, a page that navigates must not replace their text.
  const [typed, setTyped] = useState<string>();
  const shown = withTilde(url, useHome());
  async function go() {
    await act(Preview.Open, typed ?? shown);
    if (usePane.getState().note) return;
    setTyped(undefined);
    focusPage();
  }
  return (
    <Input
      data-autofocus
      ref={address}
      aria-label="Address"
      placeholder="Web address or file"
      className="mx-1 h-6.5! border-0 bg-sidebar! text-dim focus:text-ink"
      value={typed ?? shown}
      onChange={(event) => setTyped(event.target.value)}
      onFocus={(event) => event.target.select()}
      onBlur={() => setTyped(undefined)}
      onEnter={go}
      onEscape={() => setTyped(undefined)}
    />
  );
}
