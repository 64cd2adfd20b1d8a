// Tells the pane what a picture cannot: the cursor's shape, what was copied, and what lies at a point.

/**
 * The cursor that the browser would show.
 * @param {Element} element
 * @param {MouseEvent} at
 */
function paneCursor(element, { clientX: x, clientY: y }) {
  const cursor = getComputedStyle(element).cursor.split(",").at(-1)?.trim() ?? "auto"; // after any images
  if (cursor !== "auto") return cursor;
  if (element instanceof HTMLElement && element.isContentEditable) return "text";
  const node = document.caretPositionFromPoint?.(x, y)?.offsetNode;
  if (!(node instanceof Text)) return "default";
  const range = new Range();
  range.selectNode(node);
  return [...range.getClientRects()].some((r) => x >= r.left && x <= r.right && y >= r.top && y <= r.bottom)
    ? "text"
    : "default";
}

/**
 * @param {number} x
 * @param {number} y
 */
function paneInspect(x, y) {
  const element = elementAt(x, y);
  if (!element) return null;
  const selectors = [];
  for (let at = /** @type {Element | undefined} */ (element); at; ) {
    selectors.unshift(selectorOf(at));
    const root = at.getRootNode();
    at = root instanceof ShadowRoot ? root.host : undefined;
  }
  // biome-ignore lint/performance/useDomNodeTextContent: only what is visible is wanted
  const text = element.ariaLabel ?? (element instanceof HTMLElement ? element.innerText : "");
  return {
    box: element.getBoundingClientRect().toJSON(),
    selector: selectors.join(" >>> "),
    text: text.replace(/\s+/g, " ").trim().slice(0, 120),
    isFrame: element.matches("iframe, frame"),
  };
}

/**
 * Gives pasted text to the focused element's handlers, and says whether one took it.
 * @param {string} text
 */
function panePaste(text) {
  const element = focusedElement();
  if (!document.hasFocus() || !element || element.matches("iframe, frame")) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !element.dispatchEvent(
    new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

function paneSelectedText() {
  const field = focusedElement();
  if (field instanceof HTMLInputElement && field.type === "password") return "";
  return String(getSelection());
}

{
  let told = "";
  addEventListener(
    "mouseover",
    (event) => {
      if (!event.relatedTarget) told = ""; // another frame may have spoken since
    },
    true,
  );
  addEventListener(
    "mousemove",
    (event) => {
      const element = event.composedPath()[0];
      if (!event.isTrusted || !(element instanceof Element)) return;
      const pointer = {
        cursor: paneCursor(element, event),
        tooltip: element.closest("[title]")?.getAttribute("title")?.slice(0, 500),
      };
      if (JSON.stringify(pointer) !== told) signal("pointer", pointer);
      told = JSON.stringify(pointer);
    },
    true,
  );

  // This browser's clipboard is not the user's. A page's handler may replace the selection with text of its own.
  for (const type of /** @type {const} */ (["copy", "cut"])) {
    addEventListener(type, (event) => event.isTrusted && signal("copied", paneSelectedText()), true);
    addEventListener(
      type,
      (event) =>
        event.isTrusted && event.defaultPrevented && signal("copied", event.clipboardData?.getData("text/plain")),
    );
  }
  addEventListener("hermes-copy", (event) => signal("copied", String(/** @type {CustomEvent} */ (event).detail)));
}
