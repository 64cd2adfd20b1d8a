import { X } from "lucide-react";
import { focusPane } from "../app/layout";
import { useFollowed } from "../automations/useFollowed";
import { type bridge, Messaging } from "../backend";
import { IconButton } from "../ui/Button";
import { Busy, Problem } from "../ui/Status";
import { Switch } from "../ui/Switch";
import { useAction } from "../ui/useAction";
import { Account } from "./Account";

export default function MessagingPage() {
  const { value: overview, error } = useFollowed(Messaging.Overview);
  return (
    <>
      <header className="flex h-10.25 shrink-0 items-center justify-between border-b pr-2 pl-4">
        <h1 className="font-semibold">Messaging</h1>
        <IconButton autoFocus icon={X} label="Back to the chat" onClick={() => void focusPane("chat")} />
      </header>
      <div className="min-h-0 flex-1 overflow-y-auto p-4">
        <div className="mx-auto flex max-w-3xl flex-col gap-2.5">
          {!overview && !error && <Busy>Looking at the gateway</Busy>}
          <Problem>{error}</Problem>
          {overview && <Gateway overview={overview} />}
          <ul aria-label="Platforms" className="flex flex-col gap-2.5">
            {overview?.accounts.map((account) => (
              <Account key={account.standing.name} account={account} />
            ))}
          </ul>
        </div>
      </div>
    </>
  );
}

function Gateway({ overview }: { overview: bridge.Overview }) {
  const { error, run } = useAction();
  let state = "Nothing answers now. Switch this on, or run “hermes gateway” on a machine that stays up.";
  if (overview.elsewhere) state = "A gateway runs in another process, and answers them.";
  else if (overview.running) state = "The gateway runs here. Its chats show in the list as they happen.";
  return (
    <section className="flex items-center justify-between gap-3 px-3.5 pb-1.5">
      <div>
        <label htmlFor="gateway-here" className="font-medium">
          Answer messages while this app runs
        </label>
        <p className="text-dim">{state}</p>
        <Problem>{error}</Problem>
      </div>
      <Switch
        id="gateway-here"
        checked={overview.inDesktop}
        onCheckedChange={(on) => run(() => Messaging.RunHere(on))}
      />
    </section>
  );
}
