import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { AgentLinks } from "../agents/Agents";
import type { chat } from "../backend";
import { useChat } from "../conversation/current";
import { useFold } from "../conversation/kept";
import { CopyButton } from "../ui/Button";
import { duration, relativeTo, sentence } from "../ui/format";
import { Spinner } from "../ui/Status";
import { DiffView } from "./DiffView";
import { argsOf, describe, describeLookups, type Sentence, type Step, toolOf } from "./describe";
import { Shown } from "./Shown";
import { Todos } from "./Todos";

/** One line of tool activity: a single step, or several look-ups that open into their own lines. */
export function ToolRow({ steps }: { steps: [Step, ...Step[]] }) {
  const [open, toggle] = useFold(`lookups ${steps[0].call.id}`);
  if (steps.length === 1) return <StepRow step={steps[0]} />;
  return (
    <>
      <Line sentence={describeLookups(steps)} open={open} onToggle={toggle}>
        {steps.some((step) => !step.result) && <Pending />}
      </Line>
      {open &&
        steps.map((step) => (
          <div key={step.call.id} className="border-t pl-6">
            <StepRow step={step} />
          </div>
        ))}
    </>
  );
}

function StepRow({ step }: { step: Step }) {
  const { call, result } = step;
  const dir = useChat((s) => s.chat.dir);
  const live = useChat((s) => s.outputs?.[call.id]);
  const [open, toggle] = useFold(call.id);
  const { diffs = [], todos, error, output, picture, agents }: Partial<chat.Details> = result?.details ?? {};
  const held = useChat((s) => !result && s.activity.questions?.some((q) => q.approval && !q.approval.agent));
  const words = describe(step, dir, held);
  const printed = (output ?? live ?? "").trimEnd();
  const script = toolOf(step) === "execute_code" && String(argsOf(call).code ?? "");
  const command = toolOf(step) === "terminal" ? words.subject : script;
  const explained = printed || error || todos || diffs.length > 0 || command;
  return (
    <>
      <Line sentence={words} open={open} onToggle={toggle}>
        {result ? <Outcome result={result} /> : <Pending />}
      </Line>
      {picture && (
        <Shown path={picture} alt={words.subject || "The image"} large={open || toolOf(step) === "image_generate"} />
      )}
      {agents && (open || agents.length <= 5) && <AgentLinks agents={agents} />}
      {open && command && <Text copy={script ? "Copy the script" : "Copy the command"}>{command}</Text>}
      {open && printed && <Text copy="Copy the output">{printed}</Text>}
      {!open && !result && printed && <Tail text={printed} />}
      {error && (open || !(result?.details?.denied || result?.kind === "interrupted")) && (
        <p className="border-t px-3 py-1.5 text-xs whitespace-pre-wrap text-dim wrap-anywhere">
          <span className={clsx(!open && "line-clamp-2")}>{sentence(error)}</span>
        </p>
      )}
      {diffs.map((diff, i) => (
        <DiffView
          // biome-ignore lint/suspicious/noArrayIndexKey: a script may change one file twice, and the list is final
          key={i}
          diff={diff}
          name={diffs.length > 1 || script ? relativeTo(dir, diff.path) : undefined}
          whole={open}
        />
      ))}
      {open && todos && <Todos items={todos.items} />}
      {open && !explained && (
        <Text>
          {Object.entries(argsOf(call))
            .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
            .join("\n") || "No arguments"}
        </Text>
      )}
    </>
  );
}

function Line({
  sentence,
  open,
  onToggle,
  children,
}: {
  sentence: Sentence;
  open: boolean;
  onToggle(): void;
  children: ReactNode;
}) {
  const { icon: Icon, verb, subject = "", named } = sentence;
  return (
    <button
      type="button"
      aria-expanded={open}
      className="flex h-8.25 w-full items-center gap-2 pr-2 pl-3 text-left hover:bg-sidebar"
      onClick={onToggle}
    >
      <Icon className="text-dim" />
      <span className="flex-1 truncate">
        {verb} {named ? subject : <code className="text-xs">{subject.slice(0, 300)}</code>}
      </span>
      <span className="flex max-w-1/2 items-center gap-2 overflow-hidden text-xs whitespace-nowrap text-dim">
        {children}
      </span>
      <ChevronRight className={clsx("size-3.5 text-dim", open && "rotate-90")} />
    </button>
  );
}

function Pending() {
  const status = useChat((s) => s.activity.status);
  return { running: <Spinner label="Running" />, waiting: "waiting", idle: "outcome unknown" }[status];
}

function Outcome({ result }: { result: chat.Message }) {
  const { summary = "", millis = 0, exitCode, denied, error, machine }: Partial<chat.Details> = result.details ?? {};
  if (result.kind === "interrupted") return "stopped";
  if (denied) return "not allowed";
  const [, added, removed, rest] = /^(\+\d+) (-\d+)(.*)/.exec(summary) ?? [];
  // Red is for real failure. Exit code 1 is as often an answer, as with grep, and a missing file is one too.
  const failed = result.failed && exitCode !== 1 && result.tool !== "read_file";
  return (
    <>
      {added ? (
        <span>
          <span className="text-good">{added}</span> <span className="text-bad">{removed}</span>
          {rest}
        </span>
      ) : (
        <span className={clsx("truncate", failed ? "text-bad" : exitCode === 0 && "text-good")}>
          {summary || (error && "failed")}
        </span>
      )}{" "}
      {machine && <span className="truncate">on {machine}</span>}{" "}
      {millis >= 100 && result.tool !== "clarify" && <span>{duration(millis)}</span>}
    </>
  );
}

function Text({ children, copy }: { children: string; copy?: string }) {
  return (
    <div className="relative border-t">
      {/* A reversed column keeps its end in view as it grows, and is scrolled from the keyboard once it has the focus. */}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: see above */}
      <div tabIndex={0} className="flex max-h-80 flex-col-reverse overflow-y-auto">
        <pre className="py-2 pr-10 pl-3 text-xs whitespace-pre-wrap wrap-anywhere">{children}</pre>
      </div>
      {copy && (
        <div className="absolute top-1 right-2">
          <CopyButton text={children} label={copy} />
        </div>
      )}
    </div>
  );
}

/** The last few lines that a running command printed. */
function Tail({ text }: { text: string }) {
  return (
    <pre className="overflow-hidden border-t px-3 py-2 text-xs text-ellipsis text-dim">
      {text.split("\n").slice(-6).join("\n")}
    </pre>
  );
}
