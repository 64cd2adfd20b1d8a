// Choosing what to scroll, and where the wheel will scroll it.

/** @param {Element} element */
function scrollerAround(element) {
  return lineage(element).find((e) => scrollsInside(e, getComputedStyle(e))) ?? pageScroller();
}

function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/** What a person means by "the page": an open dialog, the document or, in an app that fills the window, its largest area. */
function mainScroller() {
  const page = pageScroller();
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  if (middle?.closest("dialog, [aria-modal=true]")) return scrollerAround(middle);
  if (page.scrollHeight > page.clientHeight + 4) return page;
  const size = (/** @type {Element} */ e) => e.clientWidth * e.clientHeight;
  const areas = queryDeep("*").filter((e) => e.scrollHeight > e.clientHeight && scrollsInside(e, getComputedStyle(e)));
  return areas.sort((a, b) => size(b) - size(a))[0] ?? page;
}

/**
 * The number of the area that holds an element, or of the main one.
 * @param {number} node 0 for none
 */
function findScroller(node) {
  return numberOf(node ? scrollerAround(elementOf(node)) : mainScroller());
}

/**
 * How far an area is scrolled, along the axis that it has.
 * @param {number} node
 */
function scrollState(node) {
  const area = elementOf(node);
  const sideways = area.scrollHeight <= area.clientHeight + 4 && area.scrollWidth > area.clientWidth + 4;
  const [at, view, whole] = sideways
    ? [area.scrollLeft, area.clientWidth, area.scrollWidth]
    : [area.scrollTop, area.clientHeight, area.scrollHeight];
  // A reversed column, as in a chat, counts back from its end.
  const reversed = at < 0 || getComputedStyle(area).flexDirection === "column-reverse";
  return { sideways, view, end: whole - view, at: Math.round(reversed ? whole - view + at : at) };
}

/**
 * A spot at which the wheel scrolls this area and no other.
 * @param {number} node
 * @returns {Spot | Obstacle}
 */
function aimWheel(node) {
  const area = elementOf(node);
  const whole = area === pageScroller();
  if (!whole) area.scrollIntoView({ block: "nearest", behavior: "instant" });
  const points = whole ? aimPoints.map(({ x, y }) => ({ x: x * innerWidth, y: y * innerHeight })) : pointsOn(area);
  const hits = points.map(({ x, y }) => elementAt(x, y));
  const point = points[hits.findIndex((hit) => hit && !frameIds.has(hit) && scrollerAround(hit) === area)];
  if (!point) return obstacle(hits[0] ?? null, area);
  return onScreen({ ...point, box: { ...point, width: 0, height: 0 } });
}

/**
 * Scrolls without the wheel.
 * @param {number} node
 * @param {number} left
 * @param {number} top
 */
function scrollDirectly(node, left, top) {
  elementOf(node).scrollBy({ left, top, behavior: "instant" });
}
