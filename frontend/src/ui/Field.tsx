// Every place where the user types is one of these, so that no key meant for an input method acts on the page.
import clsx from "clsx";
import {
  type ComponentProps,
  type KeyboardEvent,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from "react";
import { composing } from "./keys";

interface Keys {
  onEnter?(): void;
  onEscape?(): void;
}

function keyHandler<T>({ onEnter, onEscape }: Keys, first?: (event: KeyboardEvent<T>) => void) {
  return (event: KeyboardEvent<T>) => {
    if (composing(event.nativeEvent)) return;
    first?.(event);
    const action = event.key === "Escape" ? onEscape : event.key === "Enter" && !event.shiftKey && onEnter;
    if (!action || event.defaultPrevented) return;
    event.preventDefault();
    action();
  };
}

export function Input({ onEnter, onEscape, onKeyDown, className, ...props }: ComponentProps<"input"> & Keys) {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      className={clsx("h-7.5 w-full min-w-0 rounded-lg border bg-card px-2", className)}
      onKeyDown={keyHandler({ onEnter, onEscape }, onKeyDown)}
      {...props}
    />
  );
}

function fit(area: HTMLTextAreaElement | null) {
  if (!area) return;
  // The margin holds its place while it is measured, or whatever scrolls beside it would jump.
  Object.assign(area.style, { marginBottom: `${area.offsetHeight}px`, height: "0", overflowY: "hidden" });
  Object.assign(area.style, { height: `${area.scrollHeight}px`, marginBottom: "", overflowY: "" });
}

/** A text area that grows with its text. Shift+Enter starts a new line. */
export function TextArea({
  onEnter,
  onEscape,
  onKeyDown,
  className,
  ref,
  ...props
}: ComponentProps<"textarea"> & Keys) {
  const area = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(ref, () => area.current as HTMLTextAreaElement, []);
  useLayoutEffect(() => fit(area.current));
  useEffect(() => {
    // Its lines wrap anew when a pane opens beside it. An observer must not itself resize what it observes.
    const resizing = new ResizeObserver(() => requestAnimationFrame(() => fit(area.current)));
    resizing.observe(area.current as HTMLTextAreaElement);
    return () => resizing.disconnect();
  }, []);
  return (
    <textarea
      ref={area}
      rows={1}
      className={clsx("block max-h-[35vh] w-full resize-none text-base outline-none", className)}
      onKeyDown={keyHandler({ onEnter, onEscape }, onKeyDown)}
      {...props}
    />
  );
}
