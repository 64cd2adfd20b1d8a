import { type RefObject, useEffect, useEffectEvent } from "react";

let field: RefObject<HTMLElement | null> | undefined;

/** For use after something that the user did. Nothing that happens by itself may move the focus. */
export const focusComposer = () => field?.current?.focus();

/** Makes a field the one that focusComposer means, and the one that gets text and Escape while no other has the focus. */
export function useComposerFocus(ref: RefObject<HTMLElement | null>, onEscape: () => void) {
  const onKeyDown = useEffectEvent(({ key, ctrlKey, metaKey, altKey, target, defaultPrevented }: KeyboardEvent) => {
    if (defaultPrevented || (target as Element).closest("input, textarea, [role=menu], [role=dialog], [data-own-keys]"))
      return;
    if (key === "Escape") onEscape();
    // With the focus nowhere, the text may be meant for something that has just closed, and be a password.
    if (target !== document.body && /^\S$/u.test(key) && !ctrlKey && !metaKey && !altKey) focusComposer();
  });
  useEffect(() => {
    field = ref;
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [ref]);
}
