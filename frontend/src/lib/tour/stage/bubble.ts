// What a step of a tour and a tip share: a bubble of driver.js beside an element.
import type { Driver, Popover } from "driver.js";
import type { tour } from "../../../backend";
import { find } from "./find";

/** Where each scrolled element was before a bubble moved it. */
export type Scrolls = Map<Element, ScrollToOptions>;

function bringIntoView(element: Element, scrolls: Scrolls) {
  const before: Scrolls = new Map();
  for (let at = element.parentElement; at; at = at.parentElement) {
    before.set(at, { top: at.scrollTop, left: at.scrollLeft });
  }
  const moved = () => [...before].filter(([at, { top, left }]) => at.scrollTop !== top || at.scrollLeft !== left);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  // At the very edge it could be under a sticky header.
  if (moved().length > 0 && element.clientHeight < innerHeight) {
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }
  for (const [at, place] of moved()) if (!scrolls.has(at)) scrolls.set(at, place);
}

/** driver.js calls its element expanded, which most roles do not allow. */
function unmark(element?: Element) {
  if (element?.getAttribute("aria-controls") !== "driver-popover-content") return;
  for (const name of ["aria-controls", "aria-expanded", "aria-haspopup"]) element.removeAttribute(name);
}

/** Shows a step's words beside its element, or in the middle if that is not there. */
export function showBubble(driver: Driver, step: tour.Step, popover: Popover, scrolls: Scrolls = new Map()) {
  const { selector, title = "", text = "" } = step;
  const element = selector ? find(selector) : undefined;
  if (element) bringIntoView(element, scrolls);
  driver.highlight({
    // As a function, it is asked again if the element is rebuilt.
    element: element && (() => find(selector ?? "") as Element),
    scrollIntoView: false,
    onElementReplaced: unmark,
    popover: {
      side: step.side || undefined,
      align: "center",
      ...popover,
      // driver.js takes these as HTML, so it gets stand-ins, and the words are put in as text.
      title: title && "-",
      description: text && "-",
      onPopoverRender(parts) {
        parts.title.textContent = title;
        parts.description.textContent = text;
        parts.closeButton.textContent = "✕";
        parts.wrapper.setAttribute("aria-labelledby", (title ? parts.title : parts.description).id);
        // Text that scrolls has to be within the keyboard's reach.
        if (parts.description.scrollHeight > parts.description.clientHeight) parts.description.tabIndex = 0;
      },
    },
  });
  unmark(element);
}
