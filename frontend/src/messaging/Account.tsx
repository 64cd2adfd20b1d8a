import clsx from "clsx";
import { useState } from "react";
import { type bridge, Messaging, type pairing, type post } from "../backend";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { Problem } from "../ui/Status";
import { Switch } from "../ui/Switch";
import { useAction } from "../ui/useAction";
import { SetUpDialog } from "./SetUpDialog";

function describe({ state, account, waiting, failed }: post.Standing) {
  const words = {
    "not set up": "",
    off: "Off",
    ready: "Set up",
    connecting: "Connecting",
    connected: `Connected as ${account}`,
    paused: "Paused",
    tripped: "Failing, and tried again now and then",
  };
  return [words[state], waiting && `${waiting} to send`, failed && `${failed} not delivered`]
    .filter(Boolean)
    .join(" · ");
}

export function Account({ account }: { account: bridge.Account }) {
  const { name, title, state, problem } = account.standing;
  const [editing, setEditing] = useState(false);
  const { error, run } = useAction();
  const isSetUp = state !== "not set up";
  return (
    <li aria-label={title} className="flex flex-col gap-1 rounded-xl border bg-card px-3.5 py-2.5">
      <div className="flex items-center gap-2">
        <h2 className="font-medium">{title}</h2>
        <span
          className={clsx(
            "mr-auto truncate",
            { connected: "text-good", tripped: "text-bad" }[state as string] ?? "text-dim",
          )}
        >
          {describe(account.standing)}
        </span>
        <Button look="quiet" onClick={() => setEditing(true)}>
          {isSetUp ? "Change" : "Set up"}
        </Button>
        {isSetUp && (
          <Switch
            aria-label={`Use ${title}`}
            checked={state !== "off"}
            onCheckedChange={(on) => run(() => Messaging.Switch(name, on))}
          />
        )}
      </div>
      {isSetUp && (
        <p className="text-xs text-dim wrap-anywhere">
          {account.allowed ? `Allowed: ${account.allowed}.` : "Nobody is on the allowlist."}{" "}
          {account.home ? `Home channel: ${account.home}.` : "Send /sethome in a chat to have results delivered there."}
        </p>
      )}
      <Problem>{error ?? (problem && sentence(problem))}</Problem>
      <ul aria-label={`People on ${title}`} className="mt-1 flex flex-col gap-1 border-t pt-2 empty:hidden">
        {account.people.map((person) => (
          <Person
            key={person.request ?? person.id}
            person={person}
            // Their row goes even if a setting still lets them in, so it cannot be the one to say so.
            onRevoke={() => run(() => Messaging.Revoke(name, person.id))}
          />
        ))}
      </ul>
      {editing && <SetUpDialog account={account} onClose={() => setEditing(false)} />}
    </li>
  );
}

function Person({ person, onRevoke }: { person: pairing.Person; onRevoke: () => void }) {
  const { platform, id, name, request } = person;
  const { error, run } = useAction();
  return (
    <li>
      <div className="flex items-center gap-2">
        {/* Anybody can choose any name, so the id comes first. */}
        <span className="font-mono text-xs">{id}</span>
        <bdi className="truncate">{name}</bdi>
        <span className="mr-auto shrink-0 text-dim">
          {request ? "asks to use Hermes, with your rights" : "was let in"}
        </span>
        {request ? (
          <>
            <Button onClick={() => run(() => Messaging.Settle(platform, request, false))}>Dismiss</Button>
            <Button look="primary" onClick={() => run(() => Messaging.Settle(platform, request, true))}>
              Let in
            </Button>
          </>
        ) : (
          <Button look="quiet" onClick={onRevoke}>
            Shut out
          </Button>
        )}
      </div>
      <Problem>{error}</Problem>
    </li>
  );
}
