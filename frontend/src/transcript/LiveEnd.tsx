import { CircleAlert } from "lucide-react";
import { useDeferredValue, useEffect, useState } from "react";
import { Agent, type chat } from "../backend";
import { usePickerOpen } from "../composer/submit";
import { currentId, useChat } from "../conversation/current";
import { attempt } from "../conversation/note";
import { Markdown } from "../markdown/Markdown";
import { ApprovalCard } from "../questions/ApprovalCard";
import { ClarifyCard } from "../questions/ClarifyCard";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { Reasoning } from "./Reply";

/** The part of the transcript that is not stored: the reply so far, questions, and why a turn waits or failed. */
export function LiveEnd() {
  const { status, questions = [], wait, failure } = useChat((s) => s.activity);
  const quiet = useChat((s) => !s.draft.text && !s.messages.at(-1)?.calls);
  const unfinished = useChat((s) => {
    const last = s.messages.findLast((m) => m.kind !== "summary");
    return last?.role !== "assistant" || last.kind === "interrupted";
  });
  return (
    <div className="column flex min-h-12 flex-col gap-3 pt-3 pb-4">
      <Draft />
      {status === "running" && (wait ? <Waiting wait={wait} /> : quiet && <Busy>Working…</Busy>)}
      {questions.map(({ id, approval, clarify = [] }, i) =>
        approval ? (
          <ApprovalCard key={id} id={id} approval={approval} first={i === 0} />
        ) : (
          <ClarifyCard key={id} id={id} questions={clarify} />
        ),
      )}
      {status === "idle" && failure && <Failure failure={failure} />}
      {status === "idle" && !failure && unfinished && (
        <Button className="self-start" onClick={() => attempt(Agent.Continue(currentId()))}>
          Continue
        </Button>
      )}
    </div>
  );
}

function Draft() {
  const { text, reasoning } = useChat((s) => s.draft);
  const drawn = useDeferredValue(text); // typing comes before drawing the reply
  if (!text && !reasoning) return null;
  return (
    <article aria-label="Hermes" aria-busy className="space-y-2 empty:hidden">
      <Reasoning name="draft" label={text ? "Thought" : "Thinking"} text={reasoning} />
      {text && drawn && <Markdown text={drawn} growing />}
    </article>
  );
}

function Waiting({ wait }: { wait: chat.Wait }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((n) => n + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil(((wait.until ?? 0) - Date.now()) / 1000);
  return (
    <Busy>
      {sentence(wait.reason)}
      {seconds > 0 && ` (${seconds} s)`}
    </Busy>
  );
}

function Failure({ failure }: { failure: chat.Failure }) {
  const { busy, error, run } = useAction();
  return (
    <div role="alert" className="flex gap-2 rounded-xl border border-bad/60 bg-card p-3">
      <CircleAlert className="mt-0.5 text-bad" />
      <div className="min-w-0 space-y-2 whitespace-pre-wrap wrap-anywhere">
        <p className="font-medium">{sentence(failure.message)}</p>
        {failure.hint && <p className="text-dim">{failure.hint}</p>}
        <Problem>{error}</Problem>
        <div className="flex gap-2">
          <Button look="primary" disabled={busy} onClick={() => run(() => Agent.Continue(currentId()))}>
            Retry
          </Button>
          <Button onClick={() => usePickerOpen.setState(true)}>Change model</Button>
        </div>
      </div>
    </div>
  );
}
