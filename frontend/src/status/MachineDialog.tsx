import { useEffect, useState } from "react";
import { closeOverlay } from "../app/overlay";
import { savePreferences } from "../app/preferences";
import { type bridge, host } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { Labelled } from "../ui/Labelled";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

export default function MachineDialog() {
  const [saved, setSaved] = useState<bridge.Backend>();
  useEffect(() => void host.shell?.Backend().then(setSaved), []);
  return saved && <Form saved={saved} />;
}

/** Everything on the page belongs to one backend, so a change of it starts the page afresh. */
async function restart() {
  await Promise.race([savePreferences(), new Promise((resolve) => setTimeout(resolve, 1000))]);
  sessionStorage.removeItem("chat");
  location.reload();
}

function Form({ saved }: { saved: bridge.Backend }) {
  const [target, setTarget] = useState({ url: saved.url, ssh: saved.ssh, token: "" });
  const { busy, error, run } = useAction();
  const connect = () => run(async () => host.shell?.Attach(target).then(restart));
  const field = (name: keyof typeof target) => ({
    value: target[name],
    onChange: (event: { target: { value: string } }) => setTarget({ ...target, [name]: event.target.value }),
    onEnter: connect,
  });
  const kept = saved.token && target.url === saved.url && target.ssh === saved.ssh;
  return (
    <Dialog title="Work on another machine" onClose={closeOverlay}>
      <p className="text-dim">
        Run <code className="text-xs text-ink">hermes dashboard</code> there, and paste the address that it prints.
        Chats, files, terminals and the preview are then that machine's.
      </p>
      <Labelled label="Address">
        <Input placeholder="http://127.0.0.1:9119/?token=…" {...field("url")} />
      </Labelled>
      <Labelled label="Token" hint="Not needed if the address has it">
        <Input type="password" placeholder={kept ? "The saved one" : ""} {...field("token")} />
      </Labelled>
      <Labelled label="Through SSH" hint="Without it, an http address is reached unencrypted">
        <Input placeholder="me@host" {...field("ssh")} />
      </Labelled>
      {busy && <Busy>Connecting</Busy>}
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        {host.remote && (
          <Button className="mr-auto" onClick={() => run(async () => host.shell?.Detach().then(restart))}>
            Use this computer
          </Button>
        )}
        <Button onClick={closeOverlay}>Cancel</Button>
        <Button look="primary" disabled={!target.url.trim()} onClick={connect}>
          Connect
        </Button>
      </div>
    </Dialog>
  );
}
