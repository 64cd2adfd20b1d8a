import { type RefObject, useEffect } from "react";

let field: RefObject<HTMLElement | null> | undefined;

/** For use after something that the user did. Nothing that happens by itself may move the focus. */
export const focusComposer = () => field?.current?.focus();

/** Makes a field the one that focusComposer means, and the one that gets text typed while no other has the focus. */
export function useComposerFocus(ref: RefObject<HTMLElement | null>) {
  useEffect(() => {
    field = ref;
    function onKeyDown({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent) {
      const isText = /^\S$/u.test(key) && !ctrlKey && !metaKey && !altKey;
      if (isText && !(target as Element).closest("input, textarea, [role=menu], [role=dialog]")) focusComposer();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [ref]);
}
