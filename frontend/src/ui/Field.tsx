// Every place where the user types is one of these, so that no key meant for an input method acts on the page.
import clsx from "clsx";
import { type ComponentProps, type KeyboardEvent, useImperativeHandle, useLayoutEffect, useRef } from "react";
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
  useLayoutEffect(() => {
    if (!area.current) return;
    const { style } = area.current;
    // The margin holds its place while it is measured, or whatever scrolls beside it would jump.
    Object.assign(style, { marginBottom: `${area.current.offsetHeight}px`, height: "0" });
    Object.assign(style, { height: `${area.current.scrollHeight}px`, marginBottom: "" });
  });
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
