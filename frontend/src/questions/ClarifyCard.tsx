import { useId } from "react";
import { Agent, type chat } from "../backend";
import { focusComposer } from "../composer/focus";
import { currentId } from "../conversation/current";
import { useKept } from "../conversation/kept";
import { Button } from "../ui/Button";
import { Input } from "../ui/Field";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

interface Entry {
  picked: string[];
  typed: string;
}

const unanswered: Entry = { picked: [], typed: "" };

/** The model's questions to the user, all on one card. */
export function ClarifyCard({ id, questions }: { id: string; questions: chat.Clarification[] }) {
  const [entries, setEntries] = useKept(
    id,
    questions.map(() => unanswered),
  );
  const { error, run } = useAction();
  const replies = entries.map(({ picked, typed }) => ({ values: [...picked, typed.trim()].filter(Boolean) }));
  const answered = replies.filter((reply) => reply.values.length > 0).length;
  const send = (answer: chat.Answer) => run(() => Agent.Answer(currentId(), id, answer).then(focusComposer));

  return (
    <section aria-label="Questions from Hermes" className="space-y-3 rounded-xl border border-accent bg-card p-3">
      {questions.map((question, i) => (
        <Question
          // biome-ignore lint/suspicious/noArrayIndexKey: a card's questions never change
          key={i}
          question={question}
          entry={entries[i] ?? unanswered}
          onChange={(entry) => setEntries(entries.with(i, entry))}
          onEnter={() => answered === questions.length && send({ replies })}
        />
      ))}
      <Problem>{error}</Problem>
      <div className="flex justify-between">
        <Button look="primary" disabled={answered === 0} onClick={() => send({ replies })}>
          Answer
        </Button>
        <Button onClick={() => send({})}>Skip</Button>
      </div>
    </section>
  );
}

interface QuestionProps {
  question: chat.Clarification;
  entry: Entry;
  onChange(entry: Entry): void;
  onEnter(): void;
}

function Question({
  question: { question, choices = [], multi },
  entry: { picked, typed },
  onChange,
  onEnter,
}: QuestionProps) {
  const name = useId();
  function pick(choice: string, on: boolean) {
    if (multi) onChange({ typed, picked: choices.filter((c) => (c === choice ? on : picked.includes(c))) });
    else onChange({ typed: "", picked: [choice] });
  }
  return (
    <fieldset className="min-w-0 wrap-anywhere">
      <legend className="mb-1 text-base font-semibold whitespace-pre-wrap">{question}</legend>
      {[...new Set(choices)].map((choice, i) => (
        <label key={choice} className="option hover:bg-sidebar">
          <input
            type={multi ? "checkbox" : "radio"}
            name={name}
            className="shrink-0 accent-accent outline-offset-2"
            checked={picked.includes(choice)}
            onChange={(event) => pick(choice, event.target.checked)}
            onKeyDown={(event) => event.key === "Enter" && onEnter()}
          />
          {choice}
          {i === 0 && choices.length > 1 && <span className="shrink-0 text-xs text-dim">recommended</span>}
        </label>
      ))}
      <Input
        aria-label={choices.length > 0 ? "Something else" : "Your answer"}
        placeholder={choices.length > 0 ? "Something else" : "Your answer"}
        className="mt-1"
        value={typed}
        onChange={(event) => onChange({ typed: event.target.value, picked: multi ? picked : [] })}
        onEnter={onEnter}
      />
    </fieldset>
  );
}
