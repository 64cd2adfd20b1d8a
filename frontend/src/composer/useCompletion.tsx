import { type KeyboardEvent, useId, useState } from "react";
import { useSettings } from "../app/settings";
import type { command } from "../backend";
import { completions } from "./slash";

interface Target {
  /** The text to complete, or "" to offer nothing. */
  text: string;
  fill(text: string): void;
  send(text: string): void;
}

/** Offers slash commands above a text area, which keeps the focus. */
export function useCompletion({ text, fill, send }: Target) {
  const listId = useId();
  const [moved, setMoved] = useState({ text, index: 0, closed: false });
  if (moved.text !== text) setMoved({ text, index: 0, closed: false });
  const offered = completions(
    moved.closed ? "" : text,
    useSettings((s) => s.commands),
  );
  const active = offered[moved.index];

  const complete = (c: command.Command) => fill(`/${c.name} `);
  const choose = (c: command.Command) => (c.args?.startsWith("<") ? complete(c) : send(`/${c.name}`));
  const move = (by: number) => setMoved({ ...moved, index: (moved.index + by + offered.length) % offered.length });

  function onKeyDown(event: KeyboardEvent) {
    if (!active || event.shiftKey) return;
    const action = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Tab: () => complete(active),
      Enter: () => choose(active),
      Escape: () => setMoved({ ...moved, closed: true }),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  }

  const list = active && (
    <div
      id={listId}
      role="listbox"
      aria-label="Commands"
      tabIndex={-1}
      className="sheet absolute inset-x-0 bottom-full mb-2 max-h-[min(20rem,50vh)] overflow-y-auto p-1"
    >
      {offered.map((c) => (
        <div
          key={c.name}
          id={listId + c.name}
          role="option"
          tabIndex={-1}
          aria-selected={c === active}
          ref={c === active ? reveal : undefined}
          className="option hover:bg-selected/60"
          onMouseDown={(event) => {
            event.preventDefault();
            choose(c);
          }}
        >
          <code className="w-24 shrink-0 text-xs">/{c.name}</code>
          <span className="max-w-3/4 shrink-0 truncate">{c.summary}</span>
          <code className="ml-auto truncate text-xs text-dim">{c.args}</code>
        </div>
      ))}
    </div>
  );
  const aria = active && { "aria-controls": listId, "aria-activedescendant": listId + active.name };
  return { list, aria, onKeyDown };
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
