import clsx from "clsx";
import { MessageSquare } from "lucide-react";
import { useCallback, useState } from "react";
import { Automations, type chat } from "../backend";
import { openChat } from "../conversation/current";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { dollars, duration, sentence } from "../ui/format";
import { Busy, Placeholder, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import type { Matches } from "./AutomationsPage";
import { useFollowed } from "./useFollowed";

/** Follows the latest runs of a job or, without one, of the inbox. */
function useRuns(job: string, page: number) {
  const [limit, setLimit] = useState(page);
  const { value: runs, error } = useFollowed(useCallback(() => Automations.Runs(job, limit), [job, limit]));
  const older = runs?.length === limit && (
    <Button look="quiet" className="m-1.5 self-center" onClick={() => setLimit(limit + page)}>
      Show older ones
    </Button>
  );
  return { runs, error, older };
}

export function Inbox({ matches, unread }: { matches: Matches; unread: number }) {
  const { runs, error, older } = useRuns("", 30);
  const marking = useAction();
  const shown = runs?.filter((run) => matches(run.name, run.output, run.error));
  return (
    <>
      {unread > 0 && (
        <Button className="self-end" onClick={() => marking.run(() => Automations.Read(0))}>
          Mark all as read
        </Button>
      )}
      {!runs && !error && <Busy>Reading the inbox</Busy>}
      <Problem>{error ?? marking.error}</Problem>
      {shown?.length === 0 && (
        <Placeholder title={runs?.length ? "Nothing matches" : "No results yet"}>
          {runs?.length ? "Try another word." : "What your jobs report comes here, and so does any failure."}
        </Placeholder>
      )}
      <ul aria-label="Results" className="flex flex-col gap-2.5 empty:hidden">
        {shown?.map((run) => (
          <Run
            key={run.id}
            named
            run={run}
            className={clsx("rounded-xl border bg-card", run.unread && "border-accent")}
          />
        ))}
      </ul>
      {older}
    </>
  );
}

export function History({ job }: { job: string }) {
  const { runs, error, older } = useRuns(job, 5);
  return (
    <>
      <div className="border-t px-3.5 py-2 text-dim empty:hidden">
        {!runs && !error && <Busy>Reading its runs</Busy>}
        {runs?.length === 0 && "It has not run yet."}
        <Problem>{error}</Problem>
      </div>
      <ul aria-label="Runs" className="empty:hidden">
        {runs?.map((run) => (
          <Run key={run.id} run={run} className="border-t" />
        ))}
      </ul>
      {older}
    </>
  );
}

const outcomes = {
  running: "Running",
  ok: "Done",
  silent: "Nothing to report",
  error: "Failed",
  interrupted: "Interrupted",
};

function facts({ started, ended, due, status, usage }: chat.Run) {
  return [
    new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
    !due && "by hand",
    ended && status !== "interrupted" && duration(ended - started),
    usage.requests && (usage.unpriced ? "cost unknown" : dollars(usage.cost)),
  ].filter(Boolean);
}

function Run({ run, named, className }: { run: chat.Run; named?: boolean; className: string }) {
  const { id, name, status, output, error, undelivered, chat, unread } = run;
  const marking = useAction();
  return (
    <li className={clsx("flex flex-col gap-1 py-1.5 pr-1.5 pl-3.5", className)}>
      <div className="flex min-h-6.5 items-center gap-2 text-xs whitespace-nowrap text-dim">
        {named && <h2 className="max-w-1/3 shrink-0 truncate text-sm font-medium text-ink">{name}</h2>}
        <span className={clsx(error ? "text-bad" : status === "ok" && "text-good")}>{outcomes[status]}</span>
        <span className="mr-auto truncate">{facts(run).join(" · ")}</span>
        {chat && (
          <Button look="quiet" onClick={() => openChat(chat)}>
            <MessageSquare className="size-3" /> Open its chat
          </Button>
        )}
        {unread && (
          <Button look="quiet" onClick={() => marking.run(() => Automations.Read(id))}>
            Mark as read
          </Button>
        )}
      </div>
      <div className="flex flex-col gap-1 pr-2 pb-1 wrap-anywhere empty:hidden">
        {error && <p className="whitespace-pre-wrap">{sentence(error)}</p>}
        {output && status !== "silent" && (chat ? <Markdown text={output} /> : <Printed text={output} />)}
        {undelivered && <p className="text-xs text-bad">Not delivered to {undelivered}</p>}
        <Problem>{marking.error}</Problem>
      </div>
    </li>
  );
}

/** What a script printed is not Markdown. */
const Printed = ({ text }: { text: string }) => <pre className="font-mono text-xs whitespace-pre-wrap">{text}</pre>;
