import { useState } from "react";
import { navigate } from "../app/route";
import { Automations, type cron } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { Labelled } from "../ui/Labelled";
import { Busy, Placeholder, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import type { Matches } from "./AutomationsPage";
import { Meaning } from "./JobDialog";
import { useFollowed } from "./useFollowed";

export function Templates({ matches }: { matches: Matches }) {
  const { value: ideas, error } = useFollowed(Automations.Ideas);
  const [chosen, setChosen] = useState<cron.Blueprint>();
  const blueprints = ideas?.blueprints.filter((b) => matches(b.title, b.summary));
  const suggestions = ideas?.suggestions.filter((s) => matches(s.title, s.description));
  return (
    <>
      {!ideas && !error && <Busy>Reading the templates</Busy>}
      <Problem>{error}</Problem>
      {blueprints?.length === 0 && !suggestions?.length && (
        <Placeholder title="Nothing matches">Try another word.</Placeholder>
      )}
      <ul aria-label="Suggested" className="flex flex-col gap-2.5 empty:hidden">
        {suggestions?.map((suggestion) => (
          <Suggested key={suggestion.id} suggestion={suggestion} />
        ))}
      </ul>
      <ul aria-label="Templates" className="grid grid-cols-2 gap-2.5 empty:hidden">
        {blueprints?.map((b) => (
          <li key={b.name + b.title}>
            <button
              type="button"
              className="flex size-full flex-col rounded-xl border bg-card px-3.5 py-2.5 text-left wrap-anywhere hover:bg-selected"
              onClick={() => setChosen(b)}
            >
              <span className="font-medium">{b.title}</span>
              <span className="text-dim">{b.summary}</span>
            </button>
          </li>
        ))}
      </ul>
      {chosen && <Blanks blueprint={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function Suggested({ suggestion: { id, title, job_spec: job } }: { suggestion: cron.Suggestion }) {
  const { error, run } = useAction();
  const script = job.script || job.monitor;
  return (
    <li className="flex flex-col gap-0.5 rounded-xl border border-accent bg-card px-3.5 py-2.5 wrap-anywhere">
      <div className="flex items-center gap-2">
        <h2 className="mr-auto truncate font-medium">Suggested: {title}</h2>
        <Button onClick={() => run(() => Automations.Settle(id, false))}>Dismiss</Button>
        <Button onClick={() => run(() => Automations.Settle(id, true))}>Accept</Button>
      </div>
      <p>
        <Meaning schedule={job.schedule ?? ""} />
      </p>
      <p className="text-dim">{job.prompt}</p>
      {script && <p>Runs {script}</p>}
      {job.deliver && <p>Sends its results to {job.deliver}</p>}
      <Problem>{error}</Problem>
    </li>
  );
}

function Blanks({
  blueprint: { name, title, job, slots = [] },
  onClose,
}: {
  blueprint: cron.Blueprint;
  onClose(): void;
}) {
  const [values, setValues] = useState<Record<string, string>>({});
  const { error, busy, run } = useAction();
  const create = () => run(() => Automations.Build(name, values).then(() => navigate("/automations")));
  const filled = (text = "") =>
    slots.reduce((all, slot) => all.replaceAll(`{${slot.name}}`, () => values[slot.name] || slot.default || "…"), text);
  return (
    <Dialog title={title} onClose={onClose}>
      {slots.map((slot) => (
        <Labelled key={slot.name} label={slot.question}>
          <Input
            value={values[slot.name] ?? ""}
            placeholder={slot.default}
            onChange={(event) => setValues({ ...values, [slot.name]: event.target.value })}
            onEnter={create}
          />
        </Labelled>
      ))}
      <p className="text-dim wrap-anywhere">{filled(job.prompt)}</p>
      <p aria-live="polite">
        <Meaning schedule={filled(job.schedule)} />
      </p>
      {job.deliver && <p>Sends its results to {job.deliver}</p>}
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" disabled={busy} onClick={create}>
          Create the job
        </Button>
      </div>
    </Dialog>
  );
}
