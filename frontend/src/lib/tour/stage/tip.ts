import { driver } from "driver.js";
import type { tour } from "../../../backend";
import { showBubble } from "./bubble";
import { find, waitFor } from "./find";
import { isTaken } from "./keys";

let showing: AbortController | undefined;

export const closeTip = () => showing?.abort();

/**
 * Replaces the tip, and returns whether its element was found. It takes neither the focus nor any click, and goes at
 * Escape, at a click elsewhere or with its element. onDismiss is called only for its own button.
 */
export async function showTip(step: tour.Step, onDismiss?: () => void): Promise<boolean> {
  const { selector = "" } = step;
  if (!(await waitFor(selector, new AbortController().signal))) return false;
  closeTip();
  const tip = new AbortController();
  const close = () => tip.abort();
  showing = tip;

  const bubble = driver({
    animate: false,
    allowKeyboardControl: false,
    allowPageInteraction: true,
    focus: "none",
    overlayOpacity: 0,
    stagePadding: 0,
    popoverClass: "hermes-bubble hermes-tip",
  });
  showBubble(bubble, step, {
    side: step.side || "top",
    showButtons: ["close"],
    closeBtnLabel: onDismiss ? "Do not show this tip again" : "Close the tip",
    onCloseClick() {
      close();
      onDismiss?.();
    },
  });

  const sizes = new ResizeObserver(() => {
    const element = find(selector);
    if (!element) close();
    else if (element !== watched) sizes.observe(element);
    watched = element;
  });
  let watched = find(selector);
  if (watched) sizes.observe(watched);

  const options = { capture: true, signal: tip.signal };
  addEventListener("pointerdown", ({ target }) => (target as Element).closest?.(".hermes-tip") || close(), options);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || isTaken(event)) return;
      event.preventDefault(); // or it would also stop the turn
      close();
    },
    options,
  );
  tip.signal.addEventListener("abort", () => {
    sizes.disconnect();
    bubble.destroy();
  });
  return true;
}
