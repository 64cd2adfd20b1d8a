import { type ChangeEvent, useCallback, useState } from "react";
import { Automations, type cron } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input, TextArea } from "../ui/Field";
import { Labelled } from "../ui/Labelled";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { useFollowed } from "./useFollowed";

const more = [
  ["deliver", "Also send to", "telegram, slack:C123 or all"],
  ["cap", "Cap for each run", "$1 or 200k tokens"],
  ["model", "Model", "The default"],
  ["skills", "Skills", "Names, with commas"],
  ["monitor", "Only when this changes", "A URL or a script"],
  ["script", "Script to run first", "A file in the scripts folder"],
] as const;

const formOf = ({ job, text }: Partial<cron.Entry> = {}) => ({
  name: job?.name ?? "",
  prompt: job?.prompt ?? "",
  schedule: text ?? "",
  workdir: job?.workdir ?? "",
  deliver: job?.deliver.replace(/^local$/, "") ?? "",
  cap: job?.cap ?? "",
  model: job?.model ?? "",
  skills: job?.skills?.join(", ") ?? "",
  monitor: (job?.monitor_url || job?.monitor_script) ?? "",
  script: job?.script ?? "",
});

type Form = ReturnType<typeof formOf>;

/** Makes a job, or changes one. Only what was edited is sent, so that changes made elsewhere meanwhile stay. */
export function JobDialog({ entry, onClose }: { entry?: cron.Entry; onClose(): void }) {
  const [edits, setEdits] = useState<Partial<Form>>({});
  const { error, busy, run } = useAction();
  const form = { ...formOf(entry), ...edits };
  const save = () =>
    run(() => Automations.Save(entry?.job.id ?? "", { ...edits, skills: edits.skills?.split(",") }).then(onClose));
  const bound = (key: keyof Form) => ({
    value: form[key],
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setEdits({ ...edits, [key]: event.target.value }),
  });
  return (
    <Dialog wide title={entry ? "Edit the job" : "New job"} onClose={onClose}>
      <Labelled label="Task" hint="Each run starts afresh, and knows only this">
        <div className="min-h-20 rounded-lg border bg-card p-2 focus-within:border-accent">
          <TextArea {...bound("prompt")} />
        </div>
      </Labelled>
      <div className="flex flex-col gap-1">
        <Labelled label="When">
          <Input placeholder="weekdays at 9am, every 2h, in 30m or 0 9 * * 1" onEnter={save} {...bound("schedule")} />
        </Labelled>
        <p aria-live="polite" className="min-h-4 text-xs text-dim">
          {form.schedule.trim() && <Meaning schedule={form.schedule} />}
        </p>
      </div>
      <div className="grid grid-cols-2 gap-3">
        <Labelled label="Name">
          <Input placeholder="The start of the task" onEnter={save} {...bound("name")} />
        </Labelled>
        <Labelled label="Folder">
          <Input placeholder="None, or a full path" onEnter={save} {...bound("workdir")} />
        </Labelled>
      </div>
      <details>
        <summary className="text-dim">More</summary>
        <div className="mt-2 grid grid-cols-2 gap-3">
          {more.map(([key, label, example]) => (
            <Labelled key={key} label={label}>
              <Input placeholder={example} onEnter={save} {...bound(key)} />
            </Labelled>
          ))}
        </div>
      </details>
      <Problem>{error}</Problem>
      <div className="flex items-center gap-2">
        <p className="flex-1 text-xs text-dim">Nobody is there to approve anything while a job runs.</p>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" disabled={busy} onClick={save}>
          Save
        </Button>
      </div>
    </Dialog>
  );
}

/** A schedule in plain words with its next run, or what is wrong with it. */
export function Meaning({ schedule }: { schedule: string }) {
  const { value, error } = useFollowed(useCallback(() => Automations.Preview(schedule), [schedule]));
  if (error || !value) return error;
  return value.job.schedule.kind === "once" ? value.words : `${value.words}. Next: ${value.next[0]}`;
}
