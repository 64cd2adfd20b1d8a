import { useEffect, useRef, useState } from "react";
import { host, MCP } from "../backend";
import { Button } from "../ui/Button";
import { Input, TextArea } from "../ui/Field";
import { sentence } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { Link } from "../ui/Link";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

export function NewServer({ onAdded }: { onAdded(name: string): Promise<void> }) {
  const [name, setName] = useState("");
  const [target, setTarget] = useState("");
  const [extras, setExtras] = useState("");
  const { error, run } = useAction();
  const remote = /^\s*\S+:\/\//.test(target);
  const submit = () => run(() => MCP.Add(name, target, extras).then(onAdded));
  return (
    <>
      <Labelled label="Name">
        <Input autoFocus value={name} onChange={(event) => setName(event.target.value)} onEnter={submit} />
      </Labelled>
      <Labelled label="Command or address">
        <Input
          className="font-mono text-xs"
          placeholder="npx -y some-server, or https://example.com/mcp"
          value={target}
          onChange={(event) => setTarget(event.target.value)}
          onEnter={submit}
        />
      </Labelled>
      <Labelled label={remote ? "Headers" : "Variables"} hint="optional, one to a line">
        <TextArea
          className="min-h-14 rounded-lg border bg-card px-2 py-1.5 font-mono text-xs"
          spellCheck={false}
          placeholder={remote ? "Authorization: Bearer …" : "API_KEY=…"}
          value={extras}
          onChange={(event) => setExtras(event.target.value)}
        />
      </Labelled>
      <p className="text-xs text-dim">
        {remote ? "The server sees what Hermes sends to its tools." : "The command runs with all your rights."} Keys are
        saved in .env.
      </p>
      <Problem>{error}</Problem>
      <Button look="primary" className="self-end" disabled={!name.trim() || !target.trim()} onClick={submit}>
        Add
      </Button>
    </>
  );
}

interface Props {
  name: string;
  onDone(): Promise<void>;
}

export function SignIn({ name, onDone }: Props) {
  const [state, setState] = useState<{ page?: string; failure?: string }>({});
  const [address, setAddress] = useState("");
  const { error, run } = useAction();
  const done = useRef(onDone);
  useEffect(() => {
    let open = true;
    async function signIn() {
      const page = await MCP.BeginSignIn(name);
      if (!open) return;
      setState({ page });
      host.openLink(page);
      await MCP.AwaitSignIn(name);
      await done.current();
    }
    signIn().catch((error) => open && setState({ failure: sentence(error) }));
    return () => {
      open = false;
      MCP.CancelSignIn(name).catch(() => {}); // it also ends by itself
    };
  }, [name]);
  if (state.failure) return <Problem>{state.failure}</Problem>;
  if (!state.page) return <Busy>Asking the server where to sign in…</Busy>;
  return (
    <>
      <Busy>
        <span>
          Waiting for you to finish on <Link href={state.page}>the sign-in page</Link>.
        </span>
      </Busy>
      <Labelled label="The address that it ends on" hint="only if that page does not load">
        <Input
          value={address}
          onChange={(event) => setAddress(event.target.value)}
          onEnter={() => run(() => MCP.PasteSignIn(name, address))}
        />
      </Labelled>
      <Problem>{error}</Problem>
    </>
  );
}

export function Removal({ name, onDone, onCancel }: Props & { onCancel(): void }) {
  const { error, run } = useAction();
  return (
    <>
      <p>Its settings, its sign-in and the keys that were saved with it are deleted.</p>
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={onCancel}>Cancel</Button>
        <Button look="danger" onClick={() => run(() => MCP.Remove(name).then(onDone))}>
          Remove
        </Button>
      </div>
    </>
  );
}
