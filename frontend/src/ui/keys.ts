import { useEffect, useEffectEvent } from "react";

export const mac = navigator.userAgent.includes("Mac");

/** A shortcut as this system writes it. */
export const shortcut = (keys: string) =>
  mac
    ? keys.replace("Mod+", "⌘").replace("Ctrl+", "⌃").replace("Shift+", "⇧").replace("Alt+", "⌥")
    : keys.replace("Mod", "Ctrl").replaceAll("+", " ");

/**
 * Whether the key belongs to an input method, which uses Enter, Escape and the
 * arrows to pick a candidate. WebKit ends the composition before that keydown,
 * and only the key code tells.
 */
export const composing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** Whether the event is a press of keys such as "Mod+Shift+E" that nothing has used yet. Mod is Cmd on macOS, else Ctrl. */
export function pressed(event: KeyboardEvent, keys: string): boolean {
  const wanted = keys.replace("Mod", mac ? "Meta" : "Ctrl").split("+");
  const key = wanted.pop()?.toLowerCase();
  const held = { Ctrl: event.ctrlKey, Meta: event.metaKey, Alt: event.altKey, Shift: event.shiftKey };
  if (event.repeat || event.defaultPrevented || composing(event)) return false;
  // On a layout with other letters, or with no plain backquote, a key's place counts.
  const byPlace = event.code === "Backquote" ? "`" : !/^[ -~]$/.test(event.key) && /^Key(.)$/.exec(event.code)?.[1];
  const typed = (byPlace || event.key.replace(" ", "Space")).toLowerCase();
  return typed === key && Object.entries(held).every(([name, down]) => down === wanted.includes(name));
}

/** Runs the action on the keys, wherever the focus is. */
export function useShortcut(keys: string, action: () => void) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!pressed(event, keys)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

/** Makes a handler that runs the action, if there is one, in place of an event's default. */
export const instead = (action?: () => void) => (event: Event) => {
  if (action) event.preventDefault();
  action?.();
};
