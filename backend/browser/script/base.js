// The first script of the isolated world. Extensions' scripts follow it and can call its functions.

/**
 * Sends a message to whoever listens to the window in Go.
 * @param {string} kind
 * @param {unknown} [data]
 */
function signal(kind, data) {
  /** @type {{ toHermes?(payload: string): void }} */ (globalThis).toHermes?.(JSON.stringify({ kind, data }));
}

/**
 * The focused element, looking into open shadow roots.
 * @returns {Element | null}
 */
function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/**
 * The element at a point of the viewport, looking into open shadow roots.
 * @param {number} x
 * @param {number} y
 * @returns {Element | null}
 */
function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const inner = element?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === element) return element;
    element = inner;
  }
}

/**
 * A CSS selector that finds the element, and no other, in its document or shadow root.
 * @param {Element} element
 * @returns {string}
 */
function selectorOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const tag = CSS.escape(element.localName);
  const attributes = ["data-testid", "name", "aria-label"].filter((name) => element.hasAttribute(name));
  const own = [
    ...(element.getAttribute("id") ? [`#${CSS.escape(element.getAttribute("id") ?? "")}`] : []),
    ...attributes.map((name) => `${tag}[${name}="${element.getAttribute(name)?.replace(/["\\\n\r\f]/g, CSS.escape)}"]`),
    tag,
    ...[...element.classList].map((name) => `${tag}.${CSS.escape(name)}`),
  ].find((selector) => root.querySelectorAll(selector).length === 1);
  if (own) return own;
  const twins = [...(element.parentNode?.children ?? [])].filter((other) => other.localName === element.localName);
  const step = twins.length > 1 ? `${tag}:nth-of-type(${twins.indexOf(element) + 1})` : tag;
  return `${element.parentElement ? selectorOf(element.parentElement) : ":host"} > ${step}`;
}

if (window === top) {
  let reported = "";
  const report = () => {
    if (document.title === reported) return;
    reported = document.title;
    signal("title", reported.slice(0, 300));
  };
  const watch = () => {
    report();
    new MutationObserver(report).observe(document.head ?? document, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  };
  addEventListener("DOMContentLoaded", watch);
  // A link that was opened in a new tab can finish loading before this script gets there.
  if (document.readyState !== "loading") watch();
}
