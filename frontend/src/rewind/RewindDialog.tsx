import { useCallback, useState } from "react";
import { closeOverlay } from "../app/overlay";
import { Review } from "../backend";
import { focusComposer } from "../composer/focus";
import { useLatest } from "../review/latest";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { PlannedFiles } from "./PlannedFiles";
import { branch, rewind, useTarget } from "./rewind";

const choices = [
  { label: "Files and chat", files: true, chat: true },
  { label: "Files only", files: true, chat: false },
  { label: "Chat only", files: false, chat: true },
] as const;

export default function RewindDialog() {
  const { chat, message, text } = useTarget();
  const { value: plan, error: unplanned } = useLatest(useCallback(() => Review.Plan(chat, message), [chat, message]));
  const [wanted, setWanted] = useState<(typeof choices)[number]>(choices[0]);
  /** The files whose box the user has flipped: to leave one, or to overwrite one that is in conflict. */
  const [flipped, setFlipped] = useState<string[]>([]);
  const { busy, error, run } = useAction();
  const choice = plan?.files.length === 0 ? choices[2] : wanted;

  function go() {
    const conflicts = plan?.files.filter((f) => f.conflict).map((f) => f.file.path) ?? [];
    const force = flipped.filter((path) => conflicts.includes(path));
    const skip = flipped.filter((path) => !conflicts.includes(path));
    return rewind(chat, { message, files: choice.files, chat: choice.chat, skip, force }).then(closeOverlay);
  }

  return (
    <Dialog wide title="Rewind to before this message" onClose={closeOverlay} afterClose={focusComposer}>
      <p className="shrink-0 truncate rounded-lg bg-selected px-3 py-1.5">{text.slice(0, 300) || "An image"}</p>
      <fieldset aria-label="What to rewind" className="flex gap-5">
        {choices.map((option) => (
          <label key={option.label} className="flex items-center gap-2 has-disabled:text-dim">
            <input
              type="radio"
              name="rewind"
              className="accent-ink"
              checked={option === choice}
              disabled={option.files && plan?.files.length === 0}
              onChange={() => setWanted(option)}
            />
            {option.label}
          </label>
        ))}
      </fieldset>
      {!plan && !unplanned && <Busy>Comparing the files</Busy>}
      {plan && (
        <p className="text-dim">
          {choice.chat
            ? `The chat loses ${count(plan.messages, "message")} of yours and what followed; this one goes back to the composer.`
            : "The chat stays as it is."}{" "}
          {choice.files && "Hermes's changes since then are taken back, and your own edits are kept."}
          {!choice.files && (plan.files.length > 0 ? "The files stay as they are." : "There is no file to put back.")}
        </p>
      )}
      {plan && choice.files && <PlannedFiles files={plan.files} flipped={flipped} onChange={setFlipped} />}
      {plan?.gap && <p className="text-accent">{plan.gap}</p>}
      <Problem>{error ?? unplanned}</Problem>
      <div className="flex gap-2">
        <Button
          className="mr-auto"
          title="Go on from here in a copy of this chat, and change no file"
          onClick={() => run(() => branch(chat, message).then(closeOverlay))}
        >
          Branch instead
        </Button>
        <Button onClick={closeOverlay}>Cancel</Button>
        <Button look="primary" disabled={!plan} aria-busy={busy} onClick={() => run(go)}>
          Rewind
        </Button>
      </div>
    </Dialog>
  );
}
