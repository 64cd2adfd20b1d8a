// What the settings' section on voice has besides plain fields.
import { useEffect, useState } from "react";
import { type bridge, Voice } from "../backend";
import type { ControlProps } from "../settings/controls";
import { usePage } from "../settings/page";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { Select } from "../ui/Select";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { Download } from "./Download";
import { Meter, useMeasure } from "./Meter";
import { order, useVoice } from "./voice";

/** Loads along with the page of settings, and whenever the window comes back, as it does after something is installed. */
function useFetched<T>(fetch: () => Promise<T>) {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    const load = () => void fetch().then(setValue, () => setValue(undefined));
    load();
    addEventListener("focus", load);
    const unsubscribe = usePage.subscribe(load);
    return () => {
      removeEventListener("focus", load);
      unsubscribe();
    };
  }, [fetch]);
  return value;
}

/** Shows whether each part works, and lets the user try them. */
export function VoiceCheck({ page }: { page: bridge.SettingsPage }) {
  const { available, open, silent, task, note, problem, taught } = useVoice();
  const status = useFetched(Voice.Status);
  const { error, run } = useAction();
  if (!available) {
    return (
      <p className="rounded-xl border bg-card px-3.5 py-2.5 text-dim">
        Only the desktop app listens and speaks, on the machine that you are at. Here the chosen voice serves the tool
        text_to_speech.
      </p>
    );
  }
  const busy = task === "trial" || task === "teaching";
  const missing = [status?.deaf, status?.mute];
  const failure = error ?? (problem && !missing.some((m) => m && problem.includes(m)) ? sentence(problem) : undefined);
  return (
    <section aria-label="How voice is working" className="space-y-2.5 rounded-xl border bg-card p-3.5">
      <dl className="grid grid-cols-[auto_1fr] items-center gap-x-5 gap-y-1.5 [&_dt]:font-medium">
        <Meters open={!!open} mark={Number(page.entries["wake_word.sensitivity"]?.value.text)} />
        <dt>Speech to text</dt>
        <Part name={status?.recogniser} lack={status?.deaf} />
        <dt>Text to speech</dt>
        <Part name={status?.voice} lack={status?.mute} />
      </dl>
      {silent && (
        <p role="alert" className="text-accent">
          The microphone delivers only silence. It may be muted, or the system may not let Hermes use it.
        </p>
      )}
      <Problem>{failure}</Problem>
      <div className="flex flex-wrap items-center gap-2">
        <Button data-tour="voice-test" onClick={() => order(task === "trial" ? "cancel" : "try")}>
          {task === "trial" ? "Stop the test" : "Test"}
        </Button>
        <Button data-tour="voice-teach" onClick={() => order(task === "teaching" ? "cancel" : "teach")}>
          {task === "teaching" ? "Stop teaching" : "Teach it my voice"}
        </Button>
        {taught && !busy && <Button onClick={() => run(Voice.Forget)}>Forget my voice</Button>}
        {status?.deaf?.includes("whisper") && <Download model={status.model} label="Download the model," />}
        <p role="status" className={busy ? "font-medium text-accent" : "text-dim"}>
          {note}
        </p>
      </div>
    </section>
  );
}

function Meters({ open, mark }: { open: boolean; mark: number }) {
  const measure = useMeasure();
  const { level, score } = open ? measure : { level: 0, score: 0 };
  return (
    <>
      <dt>Microphone</dt>
      <dd className="text-dim">
        {open ? <Meter label="Microphone level" value={level} className="mr-12" /> : "Closed. Test opens it."}
      </dd>
      <dt>Wake score</dt>
      <dd className="flex items-center gap-3">
        <Meter label="Wake score" value={score} mark={mark} className="flex-1" />
        <span className="w-9 text-right text-xs text-dim tabular-nums">{score.toFixed(2)}</span>
      </dd>
    </>
  );
}

const Part = ({ name, lack }: { name?: string; lack?: string }) => (
  <dd className={lack ? "text-accent" : "text-dim"}>{lack ? `${sentence(lack)}.` : name && sentence(name)}</dd>
);

export function DeviceChoice({ field, value, set, described }: ControlProps) {
  const names = useFetched(Voice.Devices)?.[field.key === "voice.input_device" ? "inputs" : "outputs"] ?? [];
  const choices = ["", ...names].map((name) => ({ value: name, label: name || (field.blank ?? "") }));
  return <Select value={value.text ?? ""} choices={choices} onChange={(text) => set({ text })} {...described} />;
}

export function ModelDownload() {
  const model = useFetched(Voice.Status)?.model;
  return model?.present ? <span className="text-xs text-dim">Downloaded</span> : <Download model={model} />;
}
