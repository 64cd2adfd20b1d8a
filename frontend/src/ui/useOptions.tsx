import { type KeyboardEvent, type ReactNode, useId, useState } from "react";

interface Options<T> {
  label: string;
  items: T[];
  /** What the items answer. When it changes, the first is selected again. */
  query: string;
  className: string;
  render(item: T): ReactNode;
  choose(item: T): void;
  /** Runs on Tab. */
  complete?(item: T): void;
}

/** A list of suggestions for a field, which keeps the focus and passes on its keys. */
export function useOptions<T>({ label, items, query, className, render, choose, complete }: Options<T>) {
  const id = useId();
  const [moved, setMoved] = useState({ query, index: 0 });
  if (moved.query !== query) setMoved({ query, index: 0 });
  const index = Math.min(moved.index, items.length - 1);
  const active = items[index];
  const move = (by: number) => setMoved({ query, index: (index + by + items.length) % items.length });

  function onKeyDown(event: KeyboardEvent) {
    if (!active || event.shiftKey || event.defaultPrevented) return;
    const action = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Tab: complete && (() => complete(active)),
      Enter: () => choose(active),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  }

  const list = active && (
    <div id={id} role="listbox" aria-label={label} tabIndex={-1} className={className}>
      {items.map((item, i) => (
        <div
          // biome-ignore lint/suspicious/noArrayIndexKey: an option holds no state
          key={i}
          id={id + i}
          role="option"
          tabIndex={-1}
          aria-selected={i === index}
          ref={i === index ? reveal : undefined}
          className="option hover:bg-selected/60"
          onMouseDown={(event) => {
            event.preventDefault();
            choose(item);
          }}
        >
          {render(item)}
        </div>
      ))}
    </div>
  );
  const aria = active && { "aria-controls": id, "aria-activedescendant": id + index };
  return { list, aria, onKeyDown };
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
