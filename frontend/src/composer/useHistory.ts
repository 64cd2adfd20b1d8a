import { type KeyboardEvent, useRef, useState } from "react";
import { Sessions } from "../backend";
import { attempt } from "../conversation/note";

/** Up and Down walk through earlier messages, but only from an empty or unedited text, so nothing typed is lost. */
export function useHistory(text: string, fill: (text: string) => void) {
  const earlier = useRef<string[]>([]);
  const [index, setIndex] = useState(-1);
  const recalled = text !== "" && earlier.current[index] === text;

  function show(to: number) {
    if (to >= earlier.current.length) return;
    setIndex(to);
    fill(earlier.current[to] ?? "");
  }

  async function start(field: HTMLTextAreaElement) {
    earlier.current = (await Sessions.History()) ?? [];
    if (field.value === "") show(0);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.defaultPrevented || event.shiftKey) return;
    const field = event.currentTarget;
    const up = event.key === "ArrowUp" && !text.slice(0, field.selectionStart).includes("\n");
    const down = event.key === "ArrowDown" && !text.slice(field.selectionEnd).includes("\n");
    if (up && text === "") void attempt(start(field));
    else if (recalled && (up || down)) show(index + (up ? 1 : -1));
    else return;
    event.preventDefault();
  }

  return { recalled, onKeyDown };
}
