/** How long an element may take to appear, in milliseconds. */
const patience = 5000;
const glance = 40;

/** Whether an element takes up room and is drawn, be that outside the viewport. */
export function isVisible(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (width <= 1 || height <= 1 || element.checkVisibility?.() === false) return false;
  return getComputedStyle(element).visibility === "visible";
}

/** The first visible match. A hidden pane keeps its elements, so the first match will not do. */
export function find(selector: string): Element | undefined {
  try {
    return [...document.querySelectorAll(selector)].find(isVisible);
  } catch {
    throw new Error(`${selector} is not a valid CSS selector`);
  }
}

/** Waits for an element to appear and come to rest. It gives up at once if the signal is aborted. */
export async function waitFor(selector: string, signal: AbortSignal): Promise<Element | undefined> {
  let last = "";
  for (const end = performance.now() + patience; !signal.aborted; ) {
    const element = find(selector);
    const box = JSON.stringify(element?.getBoundingClientRect());
    if ((element && box === last) || performance.now() > end) return element;
    last = box;
    await new Promise((resolve) => setTimeout(resolve, glance));
  }
}
