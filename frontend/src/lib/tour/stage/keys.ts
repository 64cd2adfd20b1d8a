// Whose the keyboard is while a bubble is up.

/** Whether a key is meant for an input method, or for a menu that is open over the bubble. */
export const isTaken = ({ isComposing, keyCode, target }: KeyboardEvent) =>
  isComposing || keyCode === 229 || !!(target as Element).closest?.("[data-radix-popper-content-wrapper]");

export const hasOwnArrows = (target: EventTarget | null) =>
  target instanceof HTMLElement &&
  (target.isContentEditable || !!target.closest("input, textarea, select, [role=tree], [role=separator]"));

/** Whether the next keys would belong where the focus is. Half a sentence must not press a button or reach a shell. */
export function isWriting() {
  const field = document.activeElement;
  if (field instanceof HTMLTextAreaElement) return field.value !== "" || !!field.closest('[data-pane="terminal"]');
  if (field instanceof HTMLInputElement) return field.value !== "" && !field.matches("[type=checkbox], [type=radio]");
  return field instanceof HTMLElement && field.isContentEditable;
}
