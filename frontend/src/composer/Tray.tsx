import clsx from "clsx";
import { ChevronRight, ListTodo, X } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { Agents } from "../agents/Agents";
import { Goal, Heartbeat } from "../agents/Standing";
import { Breakdown } from "../conversation/Breakdown";
import { useChat } from "../conversation/current";
import { clearNote, useNote } from "../conversation/note";
import { UndoRow } from "../rewind/UndoRow";
import { DiffText } from "../tools/DiffText";
import { Todos } from "../tools/Todos";
import { IconButton } from "../ui/Button";
import { Problem } from "../ui/Status";
import { Queue } from "./Queue";

/** What sits above the composer: what goes on by itself, the to-dos, the queue and the latest note. */
export function Tray() {
  return (
    <div className="mb-2 max-h-[45vh] divide-y overflow-y-auto rounded-xl border bg-card empty:hidden">
      <Goal />
      <Heartbeat />
      <Progress />
      <Agents />
      <Queue />
      <UndoRow />
      <Note />
    </div>
  );
}

function Progress() {
  const messages = useChat((s) => s.messages);
  const before = useChat((s) => s.before);
  const items = useMemo(
    () => (messages.findLast((m) => m.details?.todos)?.details ?? before)?.todos?.items ?? [],
    [messages, before],
  );
  const [open, setOpen] = useState(false);
  const next = items.find((t) => t.status === "in_progress") ?? items.find((t) => t.status === "pending");
  if (!next) return null;
  return (
    <section aria-label="To-dos">
      <button
        type="button"
        aria-expanded={open}
        className="flex h-8 w-full items-center gap-2 rounded-xl px-3"
        onClick={() => setOpen(!open)}
      >
        <ListTodo className="text-dim" />
        <span className="flex-1 truncate text-left">{open ? "To-dos" : next.content}</span>
        <span className="text-xs text-dim">
          {items.filter((t) => t.status === "completed").length} of {items.length} done
        </span>
        <ChevronRight className={clsx("text-dim", open && "rotate-90")} />
      </button>
      {open && <Todos items={items} />}
    </section>
  );
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

function Note() {
  const { text, rows, diff, context, error } = useNote();
  const section = useRef<HTMLElement>(null);
  // A long list of agents or to-dos above must not hide it.
  useEffect(() => useNote.subscribe(() => requestAnimationFrame(() => reveal(section.current))), []);
  if (!text && !rows && !context && !error) return null;
  return (
    <section ref={section} aria-label="Note" className="flex items-start gap-2 py-1 pr-1 pl-3">
      <div role={error ? undefined : "status"} className="min-w-0 flex-1 py-0.75 whitespace-pre-wrap wrap-anywhere">
        <Problem>{error}</Problem>
        {diff && text ? <DiffText text={text} /> : text}
        {context && <Breakdown {...context} />}
        {rows && (
          <dl className="grid grid-cols-[fit-content(30%)_1fr] gap-x-4 gap-y-0.5">
            {rows.map(({ label, value }) => (
              <div key={label} className="contents">
                <dt className={value ? "text-dim" : "mt-1 font-medium"}>{label}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        )}
      </div>
      <IconButton icon={X} label="Dismiss" className="sticky top-1" onClick={clearNote} />
    </section>
  );
}
