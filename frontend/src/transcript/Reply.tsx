import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { memo } from "react";
import { useSettings } from "../app/settings";
import type { chat } from "../backend";
import { useFold } from "../conversation/kept";
import { Markdown } from "../markdown/Markdown";
import { CopyButton } from "../ui/Button";

/** A finished message from the model. */
export const Reply = memo(({ message }: { message: chat.Message }) => {
  const { id, text, reasoning, kind, calls } = message;
  return (
    <article aria-label="Hermes" className="group relative space-y-2">
      <Reasoning name={`reasoning ${id}`} label="Thought" text={reasoning} />
      {text.trim() && <Markdown text={text} />}
      {kind === "interrupted" && <p className="text-xs text-dim">Stopped here.</p>}
      {text && !calls && (
        <div className="absolute right-0 bottom-0 rounded-lg bg-page @lg:-right-7.5 opacity-0 group-hover:opacity-100 focus-within:opacity-100">
          <CopyButton text={text} label="Copy the reply" />
        </div>
      )}
    </article>
  );
});

/** A message that Hermes itself wrote to the model. */
export function Notice({ message }: { message: chat.Message }) {
  const label =
    message.kind === "summary"
      ? (message.label ?? "Summarised the earlier messages.")
      : message.text.slice(0, 300).split("\n")[0];
  return <Fold name={`notice ${message.id}`} label={label ?? ""} text={message.text} />;
}

export function Reasoning({ name, label, text }: { name: string; label: string; text?: string }) {
  const info = useSettings((s) => s.info);
  if (!info?.showReasoning || !text?.trim()) return null;
  return <Fold name={name} label={label} text={text} initially={info.reasoningFull} />;
}

function Fold({ name, label, text, initially }: { name: string; label: string; text: string; initially?: boolean }) {
  const [open, toggle] = useFold(name, initially);
  return (
    <div className="text-dim">
      <button
        type="button"
        aria-expanded={open}
        className="flex max-w-full items-center gap-1 rounded hover:text-ink"
        onClick={toggle}
      >
        <span className="truncate">{label}</span>
        <ChevronRight className={clsx("size-3.5", open && "rotate-90")} />
      </button>
      {open && <p className="mt-1 border-l-2 pl-3 whitespace-pre-wrap wrap-anywhere">{text.trim()}</p>}
    </div>
  );
}
