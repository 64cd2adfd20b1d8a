import { useEffect, useEffectEvent } from "react";

export const mac = navigator.userAgent.includes("Mac");

/** A shortcut as this system writes it. */
export const shortcut = (key: string) => (mac ? `⌘${key}` : `Ctrl ${key}`);

/**
 * Whether the key belongs to an input method, which uses Enter, Escape and the
 * arrows to pick a candidate. WebKit ends the composition before that keydown,
 * and only the key code tells.
 */
export const composing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** Runs the action on Ctrl+key, or Cmd+key on macOS, wherever the focus is. */
export function useShortcut(key: string, action: () => void) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const held = (mac ? event.metaKey : event.ctrlKey) && !event.shiftKey && !event.altKey;
    if (!held || event.repeat || event.defaultPrevented || composing(event)) return;
    if (event.key.toLowerCase() !== key.toLowerCase()) return;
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
