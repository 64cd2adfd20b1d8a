import { createRef, type KeyboardEvent } from "react";
import { Preview, sendInput } from "../backend";
import { focusComposer } from "../composer/focus";
import { composing, mac } from "../ui/keys";
import { act } from "./pane";

const field = createRef<HTMLTextAreaElement>();

/** Gives the keyboard to the page. An input method then shows its candidates at the given point. */
export function focusPage(at?: { clientX: number; clientY: number }) {
  if (at && field.current) Object.assign(field.current.style, { left: `${at.clientX}px`, top: `${at.clientY}px` });
  field.current?.focus({ preventScroll: true });
}

export const pageHasFocus = () => document.activeElement === field.current;

type Held = Pick<KeyboardEvent, "altKey" | "ctrlKey" | "metaKey" | "shiftKey">;

export const modifiers = (e: Held) =>
  (e.altKey ? 1 : 0) + (e.ctrlKey ? 2 : 0) + (e.metaKey ? 4 : 0) + (e.shiftKey ? 8 : 0);

/** The window's own shortcuts, and paste, which must become a paste event here to reveal the clipboard. */
const kept = ["l", "j", "n", "o", "v"];

function textOf(event: KeyboardEvent): string | undefined {
  // AltGr, which Windows reports as Ctrl+Alt, types characters, and so does Option on macOS.
  const command =
    event.metaKey || (mac ? event.ctrlKey : event.ctrlKey !== event.altKey && !event.getModifierState("AltGraph"));
  if (command) return undefined;
  return event.key === "Enter" ? "\r" : [...event.key].length === 1 ? event.key : undefined;
}

/** An unseen text field that has the focus on the page's behalf, since a canvas gets neither pastes nor input methods. */
export function Keyboard({ tab }: { tab: number }) {
  function ownAction(event: KeyboardEvent) {
    const mod = mac ? event.metaKey : event.ctrlKey;
    if (event.key === "F6") return focusComposer;
    if (event.key === "F5" || (mod && event.key === "r")) return () => act(Preview.Reload, tab);
    const step = mac
      ? mod && { "[": -1, "]": 1 }[event.key]
      : event.altKey && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    return step ? () => act(Preview.Step, tab, step) : undefined;
  }

  function onKey(event: KeyboardEvent) {
    const { key, code, keyCode, repeat, type } = event;
    const isPaste = event.shiftKey && key === "Insert";
    const isKept = (mac ? event.metaKey : event.ctrlKey && !event.altKey) && kept.includes(key.toLowerCase());
    if (composing(event.nativeEvent) || key === "Dead" || isPaste || isKept) return;
    event.preventDefault();
    const up = type === "keyup";
    const own = ownAction(event);
    if (!own) sendInput({ key: { up, key, code, keyCode, repeat, text: textOf(event), modifiers: modifiers(event) } });
    else if (!up) own();
  }

  function commit(text: string) {
    sendInput(text ? { text } : { compose: "" });
    if (field.current) field.current.value = "";
  }

  return (
    <textarea
      ref={field}
      aria-label="The page's keyboard. F6 leaves it."
      autoCapitalize="off"
      autoCorrect="off"
      spellCheck={false}
      className="pointer-events-none fixed size-px resize-none opacity-0"
      onKeyDown={onKey}
      onKeyUp={onKey}
      onCompositionUpdate={(event) => sendInput({ compose: event.data })}
      onCompositionEnd={(event) => commit(event.data)}
      // Text can also come without a key, as from an emoji picker.
      onInput={({ nativeEvent: { inputType, data } }) => inputType === "insertText" && data && commit(data)}
      onPaste={(event) => {
        event.preventDefault();
        sendInput({ paste: event.clipboardData.getData("text/plain") });
      }}
    />
  );
}
