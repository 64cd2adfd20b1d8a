import { useState } from "react";
import { closeOverlay } from "../app/overlay";
import { host } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

export default function ProfileDialog() {
  const [name, setName] = useState("");
  const { error, run } = useAction();
  const create = () => run(async () => host.shell?.NewProfile(name).then(closeOverlay));
  return (
    <Dialog title="New profile" onClose={closeOverlay}>
      <p className="text-dim">A profile has its own settings, keys and chats, and opens in a window of its own.</p>
      <Input
        aria-label="Name"
        placeholder="work"
        value={name}
        onChange={(e) => setName(e.target.value)}
        onEnter={create}
      />
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={closeOverlay}>Cancel</Button>
        <Button look="primary" onClick={create}>
          Create and open
        </Button>
      </div>
    </Dialog>
  );
}
