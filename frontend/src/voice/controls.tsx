// Voice in the composer and the status bar.
import clsx from "clsx";
import { Ear, EarOff, Mic, Square, TriangleAlert } from "lucide-react";
import { navigate } from "../app/route";
import { Voice } from "../backend";
import { focusComposer } from "../composer/focus";
import { openChat } from "../conversation/current";
import { attempt } from "../conversation/note";
import { Button, IconButton } from "../ui/Button";
import { sentence } from "../ui/format";
import { shortcut } from "../ui/keys";
import { Spinner } from "../ui/Status";
import { Meter, useMeasure } from "./Meter";
import { dictateKeys, isDictating, order, toggleDictation, useVoice } from "./voice";

export function DictateButton() {
  const state = useVoice();
  if (!state.available) return null;
  const recording = isDictating(state);
  const label = recording ? "Finish speaking" : state.talk ? "Speak to Hermes" : "Dictate";
  return (
    <>
      {recording && <Level />}
      {state.phase === "transcribing" && <Spinner label="Transcribing" />}
      <IconButton
        icon={recording ? Square : Mic}
        label={label}
        title={`${label} (hold ${shortcut(dictateKeys)})`}
        data-tour="dictate"
        className={clsx("mr-1", (recording || state.talk) && "text-accent!")}
        onClick={() => {
          toggleDictation();
          focusComposer();
        }}
      />
    </>
  );
}

const Level = () => <Meter label="Microphone level" value={useMeasure().level} mark={0} className="w-14" />;

const doings: Record<string, string> = {
  recording: "Listening",
  transcribing: "Transcribing",
  thinking: "Working on your request",
  speaking: "Speaking",
};

export function VoiceStatus() {
  const { available, wake, task, phase = "", problem, silent, chat } = useVoice();
  if (!available) return null;
  const doing =
    task !== "trial" && task !== "teaching" && !(task === "reading" && phase === "thinking") && doings[phase];
  const trouble = problem ? sentence(problem) : silent && wake && "The microphone delivers only silence";
  return (
    <>
      <span role="status" className="contents">
        {doing && (
          <Button
            look="quiet"
            title={phase === "thinking" ? "Show its chat" : "Cut it short"}
            className="text-accent!"
            onClick={() => (phase === "thinking" && chat ? openChat(chat) : order("cancel"))}
          >
            {doing}
          </Button>
        )}
      </span>
      {!doing && trouble && (
        <Button look="quiet" title={trouble} className="min-w-0" onClick={() => navigate("/settings/voice")}>
          <TriangleAlert className={clsx("size-3", problem && "text-bad")} />
          <span className="max-w-64 truncate">{trouble}</span>
        </Button>
      )}
      <IconButton
        icon={wake ? Ear : EarOff}
        label="Listen for “Hey Hermes”"
        aria-pressed={!!wake}
        data-tour="wake"
        className={clsx(wake && "text-ink")}
        onClick={() => attempt(Voice.SetWake(!wake))}
      />
    </>
  );
}
