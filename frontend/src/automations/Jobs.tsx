import { Pencil, Play, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { navigate } from "../app/route";
import { Automations, type cron } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { sentence } from "../ui/format";
import { Busy, Placeholder, Problem } from "../ui/Status";
import { Switch } from "../ui/Switch";
import { useAction } from "../ui/useAction";
import type { Matches } from "./AutomationsPage";
import { JobDialog } from "./JobDialog";
import { History } from "./Runs";
import { useFollowed } from "./useFollowed";

export function Jobs({ matches }: { matches: Matches }) {
  const { value: agenda, error } = useFollowed(Automations.List);
  const [adding, setAdding] = useState(false);
  const shown = agenda?.entries.filter(({ job, words }) => matches(job.name, job.prompt, words));
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p className="text-xs text-dim">{agenda && `Jobs run while Hermes does. Times are in ${agenda.zone}.`}</p>
        <Button onClick={() => setAdding(true)}>
          <Plus className="size-3.5" /> New job
        </Button>
      </div>
      {!agenda && !error && <Busy>Reading the jobs</Busy>}
      <Problem>{error}</Problem>
      {agenda?.entries.length === 0 ? (
        <Placeholder title="No jobs yet">
          Ask in any chat, as in “every weekday at 9, sum up what changed in this project”.
          <Button onClick={() => navigate("/automations/templates")}>Start from a template</Button>
        </Placeholder>
      ) : (
        shown?.length === 0 && <Placeholder title="Nothing matches">Try another word.</Placeholder>
      )}
      <ul aria-label="Jobs" className="flex flex-col gap-2.5 empty:hidden">
        {shown?.map((entry, i) => (
          <Job key={entry.problem ? i : entry.job.id} entry={entry} />
        ))}
      </ul>
      {adding && <JobDialog onClose={() => setAdding(false)} />}
    </>
  );
}

function Job({ entry }: { entry: cron.Entry }) {
  const { job, words, state, next, problem } = entry;
  const [open, setOpen] = useState(false);
  const [dialog, setDialog] = useState<"edit" | "delete">();
  const { error, run } = useAction();
  const close = () => setDialog(undefined);
  function runNow() {
    setOpen(true);
    return Automations.Run(job.id);
  }
  const trouble =
    problem || job.last_error || (job.last_delivery_error && `not delivered to ${job.last_delivery_error}`);
  return (
    <li className="rounded-xl border bg-card">
      <div className="flex flex-col gap-0.5 px-3.5 py-2.5">
        <div className="flex items-center gap-1">
          <h2 className="mr-auto truncate font-medium">{job.name}</h2>
          {state === "running" && <Busy>Running</Busy>}
          {!problem && (
            <>
              {state !== "running" && (
                <Button look="quiet" onClick={() => run(runNow)}>
                  <Play className="size-3" /> Run now
                </Button>
              )}
              <Button look="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
                History
              </Button>
              <IconButton icon={Pencil} label={`Edit ${job.name}`} onClick={() => setDialog("edit")} />
            </>
          )}
          <IconButton icon={Trash2} label={`Delete ${job.name}`} onClick={() => setDialog("delete")} />
          <Switch
            aria-label={`Run ${job.name} on its schedule`}
            disabled={!!problem}
            checked={next.length > 0}
            onCheckedChange={(on) => run(() => Automations.Save(job.id, { paused: !on }))}
          />
        </div>
        <p>
          {words}
          {state === "paused" && <span className="text-dim"> · Paused</span>}
          {state === "completed" && <span className="text-dim"> · Finished</span>}
        </p>
        <p className="line-clamp-2 text-dim wrap-anywhere">{job.prompt || job.script || job.skills?.join(", ")}</p>
        {next.length > 0 && <p className="text-xs text-dim">Next: {next.join(" · ")}</p>}
        {trouble && <p className="line-clamp-2 text-xs text-bad wrap-anywhere">{sentence(trouble)}</p>}
        <Problem>{error}</Problem>
      </div>
      {open && <History job={job.id} />}
      {dialog === "edit" && <JobDialog entry={entry} onClose={close} />}
      {dialog === "delete" && (
        <Dialog title={`Delete ${job.name}?`} onClose={close}>
          <p>It will not run again. Its results stay in the inbox.</p>
          <div className="flex justify-end gap-2">
            <Button onClick={close}>Cancel</Button>
            <Button look="danger" onClick={() => run(() => Automations.Remove(job.id).finally(close))}>
              Delete
            </Button>
          </div>
        </Dialog>
      )}
    </li>
  );
}
