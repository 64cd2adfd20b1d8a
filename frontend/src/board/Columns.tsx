import clsx from "clsx";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { Board, type kanban } from "../backend";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { Problem } from "../ui/Status";
import { cardShape, Face } from "./Card";
import { type Column, labels, type Status, takes } from "./statuses";
import { useCarry } from "./useCarry";

const page = 50;

const cardOf = (id?: string) => document.querySelector<HTMLElement>(`[data-task="${id}"]`);

export function Columns({ columns, onOpen }: { columns: Column[]; onOpen(id: string): void }) {
  const [limit, setLimit] = useState(page);
  const [{ said, error }, setOutcome] = useState<{ said?: string; error?: string }>({});
  const carry = useCarry(
    columns.map((column) => column.status),
    (task, to) =>
      Board.Move(task.id, to).then(
        () => setOutcome({ said: `Moved ${task.title}.` }),
        (error) => setOutcome({ error: sentence(error) }),
      ),
  );
  const { carried } = carry;
  const scroller = useRef<HTMLDivElement>(null);

  // A card that changes its column is a new element, so the focus has to be given back to it.
  const focused = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) cardOf(focused.current)?.focus();
  });

  const x = carried?.at?.x;
  useEffect(() => {
    const box = scroller.current?.getBoundingClientRect();
    const step = x === undefined || !box ? 0 : Number(x > box.right - 40) - Number(x < box.left + 40);
    if (!step) return;
    const scrolling = setInterval(() => scroller.current?.scrollBy(step * 10, 0), 16);
    return () => clearInterval(scrolling);
  }, [x]);

  const keyedTo = carried?.at ? undefined : carried?.over;
  useEffect(() => {
    document.querySelector(`[data-column="${keyedTo}"]`)?.scrollIntoView({ inline: "nearest", block: "nearest" });
  }, [keyedTo]);

  function onKeyDown(task: kanban.Task, event: KeyboardEvent) {
    const next = neighbour(columns, task, event.key);
    if (carry.onKey(task, event)) event.preventDefault();
    else if (next) {
      event.preventDefault();
      cardOf(next.id)?.focus();
    }
  }

  const look = (status: Status) => {
    if (!carried || status === carried.task.status) return "border-transparent";
    if (!takes(status)) return "border-dashed";
    return status === carried.over ? "border-accent bg-selected!" : "border-transparent";
  };

  return (
    <>
      <div ref={scroller} className="flex min-h-0 flex-1 gap-2 overflow-x-auto p-3 pb-1">
        {columns.map(({ status, tasks }) => (
          <section
            key={status}
            aria-label={labels[status]}
            data-column={status}
            className={clsx(
              "flex flex-col rounded-xl border bg-sidebar",
              tasks.length > 0 ? "max-w-80 min-w-36 flex-3" : "min-w-22 flex-1",
              look(status),
            )}
          >
            <h2 className="flex gap-1.5 px-2.5 py-2 text-xs font-semibold">
              {labels[status]} <span className="font-normal text-dim">{tasks.length || ""}</span>
            </h2>
            <div className="flex flex-col gap-1.5 overflow-y-auto px-1.5 pb-1.5">
              {tasks.slice(0, limit).map((task) => (
                <button
                  key={task.id}
                  type="button"
                  data-task={task.id}
                  aria-describedby="board-keys"
                  className={clsx(
                    cardShape,
                    "hover:border-dim/50",
                    carried?.task.id === task.id && "border-dashed border-accent",
                  )}
                  onPointerDown={(event) => carry.onPointerDown(task, event)}
                  onClick={(event) => carry.endsDrag(event) || onOpen(task.id)}
                  onKeyDown={(event) => onKeyDown(task, event)}
                  onKeyUp={(event) => event.key === " " && event.preventDefault()}
                  onFocus={() => (focused.current = task.id)}
                  onBlur={({ currentTarget }) =>
                    queueMicrotask(() => {
                      if (!currentTarget.isConnected) return;
                      if (focused.current === task.id) focused.current = undefined;
                      carry.cancel();
                    })
                  }
                >
                  <Face task={task} />
                </button>
              ))}
              {tasks.length > limit && (
                <Button look="quiet" className="shrink-0" onClick={() => setLimit(limit + page)}>
                  Show more
                </Button>
              )}
            </div>
          </section>
        ))}
      </div>
      <footer className="px-4 pt-1 pb-2 text-xs text-dim">
        <Problem>{carried ? undefined : error}</Problem>
        <p id="board-keys">
          {keyedTo
            ? "← and → choose a column, Space drops the card, and Escape puts it back."
            : "Drag a card, or pick it up with Space. The arrows go from card to card, and Enter opens one."}
        </p>
        <p role="status" className="sr-only">
          {carried ? `${carried.task.title} is over ${labels[carried.over]}.` : said}
        </p>
      </footer>
      {carried?.at &&
        createPortal(
          <div
            aria-hidden
            className={clsx(cardShape, "pointer-events-none fixed z-20 w-44 border-dim")}
            style={{ left: carried.at.x + 8, top: carried.at.y + 8 }}
          >
            <Face task={carried.task} />
          </div>,
          document.body,
        )}
    </>
  );
}

/** The card that an arrow key leads to. */
function neighbour(columns: Column[], from: kanban.Task, key: string): kanban.Task | undefined {
  const filled = columns.map((column) => column.tasks).filter((tasks) => tasks.length > 0);
  const column = filled.findIndex((tasks) => tasks.includes(from));
  const row = filled[column]?.indexOf(from) ?? 0;
  const across = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
  const down = Number(key === "ArrowDown") - Number(key === "ArrowUp");
  const tasks = across || down ? filled[column + across] : undefined;
  return tasks?.[Math.min(row + down, tasks.length - 1)];
}
