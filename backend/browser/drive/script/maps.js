// Image maps, whose links have no box of their own.

/**
 * @param {Element} image
 * @returns {Element[]}
 */
function areasOf(image) {
  const name = image.getAttribute("usemap")?.slice(1);
  if (!name) return [];
  const root = /** @type {Document | ShadowRoot} */ (image.getRootNode());
  const map = [...root.querySelectorAll("map")].find((map) => map.name === name || map.id === name);
  return [...(map?.querySelectorAll("area[href]") ?? [])];
}

/**
 * The first visible image that shows an area.
 * @param {Element} area
 */
function imageOf(area) {
  const root = /** @type {Document | ShadowRoot} */ (area.getRootNode());
  return [...root.querySelectorAll("img[usemap]")].find((image) => hasRoom(image) && areasOf(image).includes(area));
}

/**
 * Points that may be in an area, the middle first.
 * @param {HTMLAreaElement} area
 * @param {Element} image
 */
function pointsInArea(area, image) {
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const corners = area.shape.startsWith("circ") ? numbers.slice(0, 2) : numbers;
  if (corners.length < 2) return pointsOn(image);
  const along = (/** @type {number} */ axis, /** @type {number} */ fraction) => {
    const values = corners.filter((_, i) => i % 2 === axis);
    return Math.min(...values) * (1 - fraction) + Math.max(...values) * fraction;
  };
  const { left, top } = image.getBoundingClientRect();
  return aimPoints.map(({ x, y }) => ({ x: left + along(0, x), y: top + along(1, y) }));
}
