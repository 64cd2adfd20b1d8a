import { Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Settings, type setup } from "../backend";
import { Connect } from "../setup/Connect";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import type { ControlProps } from "./controls";
import { reload } from "./page";

const whereKeyIs = ({ key, variable }: setup.Connection) =>
  ({
    none: "No key",
    missing: `${variable} is not set`,
    file: `${variable} in .env`,
    environment: `${variable} from your environment`,
    config: "Its key is written in config.yaml",
    command: "Its key comes from key_cmd in config.yaml",
  })[key];

export function Providers({ page, described }: ControlProps) {
  const [dialog, setDialog] = useState<{ title: string; body: ReactNode }>();
  const add = useRef<HTMLButtonElement>(null);
  const close = () => setDialog(undefined);
  const done = () => reload().then(close);
  return (
    <>
      <ul className="mb-2.5 divide-y border-y">
        {page.connections.map((c) => (
          <li key={c.provider} aria-label={c.name} className="flex items-center gap-1 py-2">
            <div className="min-w-0 flex-1">
              <span className="font-medium">{c.name}</span>
              {c.default && <span className="ml-2 rounded bg-selected px-1.5 py-0.5 text-[11px]">Default</span>}
              <p className={`text-xs wrap-anywhere ${c.key === "missing" ? "text-accent" : "text-dim"}`}>
                {[c.address, whereKeyIs(c)].filter(Boolean).join(" · ")}
              </p>
            </div>
            {c.variable && (
              <Button
                look="quiet"
                onClick={() => setDialog({ title: `A new key for ${c.name}`, body: <NewKey of={c} onDone={done} /> })}
              >
                {c.key === "missing" ? "Set the key" : "Replace the key"}
              </Button>
            )}
            {c.key === "file" && (
              <Button
                look="quiet"
                onClick={() =>
                  setDialog({
                    title: `Remove the key for ${c.name}?`,
                    body: <Removal of={c} onDone={done} onCancel={close} />,
                  })
                }
              >
                Remove the key
              </Button>
            )}
          </li>
        ))}
      </ul>
      <Button
        ref={add}
        aria-describedby={described["aria-describedby"]}
        onClick={() => setDialog({ title: "Add a provider", body: <Connect onConnected={done} /> })}
      >
        <Plus className="size-3.5" /> Add a provider
      </Button>
      {dialog && (
        <Dialog title={dialog.title} onClose={close} afterClose={() => add.current?.focus()}>
          {dialog.body}
        </Dialog>
      )}
    </>
  );
}

interface KeyProps {
  of: setup.Connection;
  onDone(): Promise<void>;
}

function NewKey({ of, onDone }: KeyProps) {
  const [key, setKey] = useState("");
  const { busy, error, run } = useAction();
  const submit = () => run(() => Settings.ReplaceKey(of.provider, key).then(onDone));
  return (
    <>
      <label>
        API key
        <Input
          autoFocus
          type="password"
          className="mt-1"
          value={key}
          onChange={(event) => setKey(event.target.value)}
          onEnter={submit}
        />
      </label>
      <p className="text-xs text-dim">It is tried first, and saved as {of.variable} in .env only if it works.</p>
      {busy ? <Busy>Checking it with a short request…</Busy> : <Problem>{error}</Problem>}
      <Button look="primary" className="self-end" disabled={!key.trim()} onClick={submit}>
        Save
      </Button>
    </>
  );
}

function Removal({ of, onDone, onCancel }: KeyProps & { onCancel(): void }) {
  const { error, run } = useAction();
  return (
    <>
      <p>
        {of.variable} is deleted from .env, and Hermes keeps no copy.
        {of.default && " New chats use this provider, so you will be asked to connect one."}
      </p>
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={onCancel}>Cancel</Button>
        <Button look="danger" onClick={() => run(() => Settings.RemoveKey(of.provider).then(onDone))}>
          Remove
        </Button>
      </div>
    </>
  );
}
