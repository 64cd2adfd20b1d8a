// Outlines that stay on elements. They are drawn in the top layer, from a closed shadow root that takes no input.

/** @type {{ host: HTMLElement, root: ShadowRoot } | undefined} */
let markLayer;
/**
 * By the name that Go gave each.
 * @type {Map<string, { element: Element, outline: HTMLElement, placed?: string }>}
 */
const marks = new Map();
const markResizes = new ResizeObserver(followMarks);
const markMovers = ["scroll", "resize", "transitionrun", "animationstart", "load"];
let marksFollowed = false;

const markStyle = `
  :host { all: initial !important; position: fixed !important; inset: 0 !important; pointer-events: none !important }
  :host::backdrop { display: none !important }
  div { position: absolute; box-sizing: border-box; border: 2px solid #e8960c; border-radius: 5px; box-shadow: 0 0 0 1px #fff8 }
  span { position: absolute; left: -2px; bottom: calc(100% + 3px); padding: 1px 6px; border-radius: 4px; white-space: nowrap;
    background: #e8960c; color: #1f1d1a; font: 600 12px/16px system-ui, sans-serif }
  span:empty { display: none }
  .low span { bottom: auto; top: calc(100% + 3px) }
  .number span { left: 0; top: 0; bottom: auto; padding: 0 2px; border-radius: 0 0 3px; font-size: 11px; line-height: 12px }`;

function showMarkLayer() {
  if (!markLayer) {
    const host = document.createElement("div");
    const sheet = new CSSStyleSheet(); // which, unlike a style element, no content security policy forbids
    sheet.replaceSync(markStyle);
    host.popover = "manual";
    host.ariaHidden = "true";
    markLayer = { host, root: host.attachShadow({ mode: "closed" }) };
    markLayer.root.adoptedStyleSheets = [sheet];
  }
  // Inserting it anew puts it above any dialog that has opened since.
  document.documentElement.append(markLayer.host);
  markLayer.host.showPopover();
  for (const type of markMovers) addEventListener(type, followMarks, { capture: true, passive: true });
  return markLayer.root;
}

/** @param {{ name: string, node: number, label: string }[]} wanted */
function addMarks(wanted) {
  const root = showMarkLayer();
  for (const { name, node, label } of wanted) {
    const control = elementOf(node);
    const element = [control, ...labelsOf(control)].find(hasRoom) ?? control;
    const outline = marks.get(name)?.outline ?? root.appendChild(document.createElement("div"));
    outline.replaceChildren(Object.assign(document.createElement("span"), { textContent: label }));
    // A number stays inside its outline, where it cannot be taken for that of the element above.
    outline.classList.toggle("number", name.startsWith("number:"));
    marks.set(name, { element, outline });
    markResizes.observe(element);
  }
  placeMarks();
}

/**
 * Removes the mark with a name or, if that ends in a colon or is empty, those that start so. Returns how many.
 * @param {string} name
 */
function removeMarks(name) {
  const gone = [...marks].filter(([other]) => (/(^|:)$/.test(name) ? other.startsWith(name) : other === name));
  for (const [other, { outline }] of gone) {
    outline.remove();
    marks.delete(other);
  }
  if (marks.size === 0) {
    markLayer?.host.remove();
    markResizes.disconnect();
    for (const type of markMovers) removeEventListener(type, followMarks, true);
  }
  return gone.length;
}

/** Redraws the marks for as long as they move, so that a still page costs nothing. */
function followMarks() {
  if (marks.size === 0 || marksFollowed) return;
  marksFollowed = true;
  requestAnimationFrame(() => {
    marksFollowed = false;
    if (placeMarks() || animatedElements().length > 0) followMarks();
  });
}

/** Returns whether any mark moved. */
function placeMarks() {
  let moved = false;
  for (const mark of marks.values()) {
    const { left, top, width, height } = visibleBox(mark.element);
    const placed =
      width > 0 && height > 0
        ? `left: ${left - 3}px; top: ${top - 3}px; width: ${width + 6}px; height: ${height + 6}px`
        : "display: none";
    if (placed === mark.placed) continue;
    mark.outline.style.cssText = mark.placed = placed;
    mark.outline.classList.toggle("low", top < 26);
    moved = true;
  }
  return moved;
}

/**
 * An element's box, less what has been scrolled out of the area that holds it.
 * @param {Element} element
 */
function visibleBox(element) {
  if (!hasRoom(element)) return new DOMRect();
  const box = element.getBoundingClientRect();
  const area = scrollerAround(flatParent(element) ?? element);
  if (area === pageScroller()) return box;
  const edge = area.getBoundingClientRect();
  const [left, top] = [Math.max(box.left, edge.left), Math.max(box.top, edge.top)];
  return new DOMRect(left, top, Math.min(box.right, edge.right) - left, Math.min(box.bottom, edge.bottom) - top);
}

/** @param {number[]} nodes */
function boxesOf(nodes) {
  return nodes.map((node) => visibleBox(elementOf(node)).toJSON());
}
