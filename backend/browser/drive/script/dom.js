// The page as it is rendered, with shadow roots and slots in their places, and numbers for its elements.

/**
 * Reads a property that a form would hide behind a field of the same name.
 * @template {keyof Node} K
 * @param {Node} node
 * @param {K} name
 * @returns {Node[K]}
 */
function nodeProperty(node, name) {
  return node instanceof HTMLFormElement ? Reflect.get(Node.prototype, name, node) : node[name];
}

/**
 * @param {Element} element
 * @returns {Node[]}
 */
function flatChildren(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  // Following the siblings is several times faster than iterating over childNodes.
  const children = [];
  for (
    let child = nodeProperty(element.shadowRoot ?? element, "firstChild");
    child;
    child = nodeProperty(child, "nextSibling")
  ) {
    children.push(child);
  }
  return children;
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function flatParent(element) {
  const parent = element.assignedSlot ?? nodeProperty(element, "parentNode");
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * An element and those around it, from the inside out.
 * @param {Element | null} element
 */
function lineage(element) {
  const all = [];
  for (let at = element; at; at = flatParent(at)) all.push(at);
  return all;
}

/**
 * Every element that matches a selector, also inside open shadow roots.
 * @param {string} selector
 * @param {Document | ShadowRoot} root
 * @returns {Element[]}
 */
function queryDeep(selector, root = document) {
  const inner = [...root.querySelectorAll("*")].flatMap((e) => (e.shadowRoot ? queryDeep(selector, e.shadowRoot) : []));
  return [...root.querySelectorAll(selector), ...inner];
}

/**
 * Text on one line, without the private characters of icon fonts.
 * @param {string | null | undefined} text
 */
function oneLine(text) {
  return (text ?? "").replace(/[\s\u200b\ue000-\uf8ff]+/g, " ").trim();
}

/**
 * Whether an element takes up more room than the single pixel that is left to things meant for screen readers.
 * @param {Element} element
 */
function hasRoom(element) {
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1 && box.right > -2000 && element.checkVisibility({ visibilityProperty: true });
}

/** @param {DOMRect} box */
function inViewport(box) {
  return box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

/**
 * Resolves after the next frame. The timer is for documents that the browser does not draw.
 * @returns {Promise<void>}
 */
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/**
 * Unlike a signal, this reaches nobody but the driver.
 * @param {{ pressed?: boolean, password?: { was: string, is: string } }} news
 */
function tellDriver(news) {
  /** @type {{ toDriver?(payload: string): void }} */ (globalThis).toDriver?.(JSON.stringify(news));
}

/** @type {WeakMap<Element, number>} */
const nodeNumbers = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const numberedNodes = new Map();
const collectedNodes = new FinalizationRegistry((/** @type {number} */ node) => numberedNodes.delete(node));
let lastNodeNumber = 0;

/**
 * The number by which Go knows an element.
 * @param {Element} element
 */
function numberOf(element) {
  let node = nodeNumbers.get(element);
  if (!node) {
    node = ++lastNodeNumber;
    nodeNumbers.set(element, node);
    numberedNodes.set(node, new WeakRef(element));
    collectedNodes.register(element, node);
  }
  return node;
}

/** @param {number} node */
function elementOf(node) {
  const element = numberedNodes.get(node)?.deref();
  if (!element?.isConnected) throw new Error("it has left the page");
  return element;
}

/**
 * The elements that a selector finds, or only the visible ones if there are any.
 * `text=Save` finds the innermost elements that say just that.
 * @param {string} selector
 */
function findAll(selector) {
  const wanted = /^text=["']?(.+?)["']?$/.exec(selector)?.[1]?.toLowerCase();
  const says = (/** @type {Element} */ e) => oneLine(e.textContent).toLowerCase() === wanted;
  const found = wanted
    ? queryDeep("body *, :host *").filter((e) => says(e) && !(e.firstElementChild && [...e.children].some(says)))
    : queryDeep(selector);
  const visible = found.filter(hasRoom);
  return (visible.length > 0 ? visible : found).slice(0, 50).map((element) => {
    const role = roleOf(element);
    return { node: numberOf(element), role, label: labelOf(element, role) };
  });
}
