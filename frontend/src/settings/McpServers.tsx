import { Plus } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { create } from "zustand";
import { MCP, type mcp, onChanged } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { count, sentence } from "../ui/format";
import { Busy, Problem, Spinner } from "../ui/Status";
import { Switch } from "../ui/Switch";
import { useAction } from "../ui/useAction";
import type { ControlProps } from "./controls";
import { NewServer, Removal, SignIn } from "./McpDialogs";

const states: Record<mcp.Status["state"], [words: string, colour: string]> = {
  off: ["Off", "text-dim"],
  idle: ["Starts when needed", "text-dim"],
  starting: ["Starting…", "text-dim"],
  connected: ["Connected", "text-good"],
  signedOut: ["Needs a sign-in", "text-accent"],
  failed: ["Failed", "text-bad"],
};

const useAnnounced = create(() => 0);
onChanged("chats", () => useAnnounced.setState((n) => n + 1));

/** The servers, read again whenever the engine or a settings file has news. */
function useServers(page: ControlProps["page"]) {
  const [state, setState] = useState<{ servers?: mcp.Status[]; error?: string }>({});
  const latest = useRef(0);
  const load = useCallback(async () => {
    const mine = ++latest.current;
    const found = await MCP.Servers().then(
      (servers) => ({ servers }),
      (error) => ({ error: sentence(error) }),
    );
    if (mine === latest.current) setState(found);
  }, []);
  useEffect(() => {
    if (page) void load();
    return useAnnounced.subscribe(load);
  }, [page, load]);
  return { ...state, load };
}

export function McpServers({ page, described }: ControlProps) {
  const { servers, error, load } = useServers(page);
  const [dialog, setDialog] = useState<{ title: string; body: ReactNode }>();
  const add = useRef<HTMLButtonElement>(null);
  const close = () => setDialog(undefined);
  const done = () => load().then(close);
  function tryOut(name: string) {
    MCP.Test(name).then(load, load);
    return done();
  }
  return (
    <>
      {!servers && !error && <Busy>Reading the servers…</Busy>}
      <Problem>{error}</Problem>
      {!!servers?.length && (
        <ul className="mb-2.5 divide-y border-y">
          {servers.map(({ name, ...status }) => (
            <Server
              key={name}
              server={{ name, ...status }}
              onChange={load}
              onSignIn={() =>
                setDialog({ title: `Sign in to ${name}`, body: <SignIn name={name} onDone={() => tryOut(name)} /> })
              }
              onRemove={() =>
                setDialog({ title: `Remove ${name}?`, body: <Removal name={name} onDone={done} onCancel={close} /> })
              }
            />
          ))}
        </ul>
      )}
      <Button
        ref={add}
        aria-describedby={described["aria-describedby"]}
        onClick={() => setDialog({ title: "Add an MCP server", body: <NewServer onAdded={tryOut} /> })}
      >
        <Plus className="size-3.5" /> Add a server
      </Button>
      {dialog && (
        <Dialog title={dialog.title} onClose={close} afterClose={() => add.current?.focus()}>
          {dialog.body}
        </Dialog>
      )}
    </>
  );
}

interface ServerProps {
  server: mcp.Status;
  onChange(): Promise<void>;
  onSignIn(): void;
  onRemove(): void;
}

function Server({ server, onChange, onSignIn, onRemove }: ServerProps) {
  const { name, state, tools } = server;
  const change = useAction();
  const test = useAction();
  const [words, colour] = states[state];
  return (
    <li aria-label={name} className="flex flex-col gap-0.5 py-2 text-xs">
      <div className="flex items-center gap-1 text-sm">
        <h3 className="min-w-0 truncate font-medium">{name}</h3>
        <span role="status" className={`ml-1 flex flex-1 items-center gap-1.5 text-xs ${colour}`}>
          {state === "starting" && <Spinner />}
          {words}
        </span>
        {state === "signedOut" ? (
          <Button look="primary" onClick={onSignIn}>
            Sign in
          </Button>
        ) : (
          server.signedIn && (
            <Button look="quiet" onClick={() => change.run(() => MCP.SignOut(name).then(onChange))}>
              Sign out
            </Button>
          )
        )}
        {state !== "off" && (
          <Button look="quiet" onClick={() => test.run(() => MCP.Test(name).then(onChange))}>
            Test
          </Button>
        )}
        <Button look="quiet" onClick={onRemove}>
          Remove
        </Button>
        <Switch
          aria-label={`Use ${name}`}
          checked={state !== "off"}
          onCheckedChange={(on) => change.run(() => MCP.Switch(name, on).then(onChange))}
        />
      </div>
      <p className="font-mono text-[11px] text-dim wrap-anywhere">{server.target}</p>
      <Problem>{change.error ?? test.error ?? (state === "failed" ? sentence(server.problem) : undefined)}</Problem>
      {server.listed && (
        <details>
          <summary className="w-fit cursor-pointer text-dim">{count(tools.length, "tool")}</summary>
          <dl className="mt-1 flex flex-col gap-1.5 pl-3">
            {tools.map((tool) => (
              <div key={tool.name}>
                <dt className="font-mono text-[11px] wrap-anywhere">{tool.name}</dt>
                <dd className="line-clamp-2 text-dim wrap-anywhere">{tool.description}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </li>
  );
}
