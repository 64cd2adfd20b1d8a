import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import type { kanban } from "../backend";
import { type Status, takes } from "./statuses";

export interface Carried {
  task: kanban.Task;
  over: Status;
  /** Where the pointer is, unless the keyboard carries it. */
  at?: { x: number; y: number };
}

/**
 * Carries a card to another column, with the pointer or the keys. Nothing changes until it is dropped, since
 * a column on the way could start a worker. The system's own dragging is no use: the window takes that for files.
 */
export function useCarry(columns: Status[], drop: (task: kanban.Task, to: Status) => void) {
  const [carried, setCarried] = useState<Carried>();
  const dragged = useRef(false);

  function finish(last?: Carried) {
    setCarried(undefined);
    if (last && last.over !== last.task.status) drop(last.task, last.over);
  }

  function onPointerDown(task: kanban.Task, down: PointerEvent) {
    if (down.button !== 0) return;
    dragged.current = false;
    let last: Carried | undefined;
    const over = new AbortController();
    const { signal } = over;
    function move({ clientX: x, clientY: y }: globalThis.PointerEvent) {
      if (!last && Math.hypot(x - down.clientX, y - down.clientY) < 5) return;
      const column = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-column]");
      last = { task, over: (column?.dataset.column as Status | undefined) ?? task.status, at: { x, y } };
      dragged.current = true;
      setCarried(last);
    }
    function end(dropped: boolean) {
      over.abort();
      finish(dropped ? last : undefined);
    }
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", () => end(true), { signal });
    addEventListener("pointercancel", () => end(false), { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && end(false), { signal });
  }

  /** Returns whether it has used the key. */
  function onKey(task: kanban.Task, { key }: KeyboardEvent): boolean {
    if (!carried) {
      if (key === " ") setCarried({ task, over: task.status });
      return key === " ";
    }
    const stops = columns.filter((status) => takes(status) || status === carried.task.status);
    const step = key === "ArrowLeft" ? -1 : key === "ArrowRight" ? 1 : 0;
    if (key === " " || key === "Enter") finish(carried);
    else if (key === "Escape") finish();
    else if (step) setCarried({ ...carried, over: stops[stops.indexOf(carried.over) + step] ?? carried.over });
    return key !== "Tab";
  }

  /** Whether a click is only the end of a drag. One made by a key has no count. */
  const endsDrag = (click: { detail: number }) => click.detail > 0 && dragged.current;

  return { carried, onPointerDown, onKey, endsDrag, cancel: () => !carried?.at && finish() };
}
