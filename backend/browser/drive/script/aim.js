// Finding the point at which the pointer reaches an element, and making sure that it did.

/**
 * @typedef {object} Spot
 * @property {number} x
 * @property {number} y
 * @property {{ x: number, y: number, width: number, height: number }} box
 *
 * @typedef {object} Obstacle
 * @property {string} problem the end of a sentence about the element
 * @property {number[]} [controls] those of whatever covers it
 */

/**
 * The element that the pointer is being brought to. While it is armed, a press on anything else is swallowed.
 * @type {{
 *   element: Element, face: Element, box: DOMRect, frame: Promise<void>, armedUntil: number,
 *   hovered?: boolean, pressed?: boolean, missed?: boolean, clicked?: boolean,
 * } | undefined}
 */
let aimed;

/** Where to try within a box, as fractions of its size. */
const aimPoints = [0.5, 0.15, 0.85, 0.03, 0.97].flatMap((x) => [0.5, 0.15, 0.85].map((y) => ({ x, y })));

/**
 * Whether input that goes to the first of these elements is input to the target, and not to a control inside it.
 * @param {EventTarget[]} path
 * @param {Element} target
 */
function reaches(path, target) {
  const labels = /** @type {EventTarget[]} */ (labelsOf(target));
  const end = path.findIndex((step) => step === target || labels.includes(step));
  if (end < 0) return false;
  // A wrapper with nothing but one control in it can only mean that control.
  const isRival = (/** @type {EventTarget} */ step) =>
    step instanceof Element && roleOf(step) && oneLine(step.textContent) !== oneLine(target.textContent);
  return isEditor(target) || !path.slice(0, end).some(isRival);
}

/**
 * @param {number} node
 * @param {ScrollLogicalPosition | ""} align where to scroll it to first
 * @param {boolean} mustBeEnabled
 * @returns {Spot | Obstacle}
 */
function aim(node, align, mustBeEnabled) {
  const element = numberedNodes.get(node)?.deref();
  if (!element?.isConnected) return { problem: "keeps being replaced" };
  if (mustBeEnabled && isDisabled(element)) return { problem: "is disabled" };
  const area = element instanceof HTMLAreaElement ? element : undefined;
  const shown = (area && imageOf(area)) ?? element;
  const faces = [shown, ...labelsOf(element), ...element.querySelectorAll(":scope > *")].slice(0, 6).filter(hasRoom);
  if (!faces[0]) return { problem: "is not visible" };
  if (align) faces[0].scrollIntoView({ block: align, inline: "nearest", behavior: "instant" });

  /** @type {Element | null} */
  let cover = null;
  for (const face of faces) {
    for (const { x, y } of area ? pointsInArea(area, face) : pointsOn(face)) {
      const hit = elementAt(x, y);
      cover ??= hit;
      if (!reaches(lineage(hit), element)) continue;
      const box = face.getBoundingClientRect();
      aimed = { element, face, box, frame: nextFrame(), armedUntil: 0 };
      guardPointer();
      return onScreen({ x, y, box: box.toJSON() });
    }
  }
  return obstacle(cover, element);
}

/**
 * The middle of an element, to point at or to drop something on. What lies there is not checked: it may be the thing dragged.
 * @param {number} node
 * @returns {Spot | Obstacle}
 */
function aimLoosely(node) {
  const element = elementOf(node);
  const { height } = visibleBox(element);
  const inSight = window === top && height > 0 && inViewport(element.getBoundingClientRect());
  element.scrollIntoView({ block: inSight ? "nearest" : "center", inline: "nearest", behavior: "instant" });
  const [middle] = hasRoom(element) ? pointsOn(element) : [];
  return middle
    ? onScreen({ ...middle, box: element.getBoundingClientRect().toJSON() })
    : { problem: "is not visible" };
}

/**
 * Points on the part of an element that is in the viewport, the middle first.
 * @param {Element} element
 */
function pointsOn(element) {
  return [...element.getClientRects()].filter(inViewport).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return aimPoints.map(({ x, y }) => ({ x: left + x * width, y: top + y * height }));
  });
}

/**
 * Input is placed in the visual viewport, which on a phone can be a part of the page's own.
 * @param {Spot} spot
 */
function onScreen(spot) {
  if (window !== top || !visualViewport) return spot;
  return moved(spot, -visualViewport.offsetLeft, -visualViewport.offsetTop, 1);
}

/**
 * @param {Spot} spot
 * @param {number} left
 * @param {number} top
 * @param {number} scale
 * @returns {Spot}
 */
function moved({ x, y, box }, left, top, scale) {
  return {
    x: left + x * scale,
    y: top + y * scale,
    box: { x: left + box.x * scale, y: top + box.y * scale, width: box.width * scale, height: box.height * scale },
  };
}

/**
 * Carries a spot from a frame of this document into the document.
 * @param {string} frame
 * @param {Spot} inner
 * @returns {Spot | Obstacle}
 */
function throughFrame(frame, inner) {
  const owner = /** @type {HTMLElement} */ (numberedNodes.get(frameOwners.get(frame) ?? 0)?.deref());
  if (!owner?.isConnected || !hasRoom(owner)) return { problem: "is in a frame that is not visible" };
  const [box, style] = [owner.getBoundingClientRect(), getComputedStyle(owner)];
  const scale = box.width / owner.offsetWidth;
  const left = box.left + (owner.clientLeft + Number.parseFloat(style.paddingLeft)) * scale;
  const top = box.top + (owner.clientTop + Number.parseFloat(style.paddingTop)) * scale;
  const spot = moved(inner, left, top, scale);
  const hit = elementAt(spot.x, spot.y);
  return hit === owner ? onScreen(spot) : obstacle(hit, owner);
}

/**
 * @param {Element | null} hit what the pointer would reach instead
 * @param {Element} target
 * @returns {Obstacle}
 */
function obstacle(hit, target) {
  if (!hit) return { problem: "cannot be scrolled into view" };
  const around = lineage(target);
  const modal = document.querySelector("dialog:modal");
  const outermost = lineage(hit).findLast((element) => !around.includes(element));
  const cover = modal && !around.includes(modal) ? modal : outermost;
  if (!cover) return { problem: "takes no pointer input, or is cut off by what is around it" };
  const text = oneLine(spokenText(cover, true));
  const name = cover.getAttribute("id")
    ? `#${cover.getAttribute("id")}`
    : cover.classList[0] && `.${cover.classList[0]}`;
  return {
    problem: `is covered by <${cover.localName}${name ?? ""}>${text && ` “${text.replace(/^(.{80}\S*) .*/, "$1…")}”`}`,
    controls: [cover, ...cover.querySelectorAll("*")].flatMap((element) => nodeNumbers.get(element) ?? []),
  };
}

/**
 * Once the pointer has been moved to the spot, says whether it arrived and the element has stayed where it was.
 * @param {boolean} press a press is to follow
 */
async function arm(press) {
  const target = aimed;
  if (!target) return {};
  await target.frame;
  const [was, box] = [target.box, target.face.getBoundingClientRect()];
  const around = lineage(target.face);
  const shift = Math.max(...[box.x - was.x, box.y - was.y, box.width - was.width].map(Math.abs));
  if (press) target.armedUntil = performance.now() + 10_000;
  return { hovered: target.hovered, moving: shift > 0.5 || animatedElements().some((e) => around.includes(e)) };
}

/** Ends the guard, and says what became of the press. */
function disarm() {
  const { pressed, missed, clicked } = aimed ?? {};
  aimed = undefined;
  return { pressed, missed, unclicked: !clicked };
}

/** @param {Event} event */
function checkPointer(event) {
  if (!aimed || !event.isTrusted) return;
  const hit = reaches(event.composedPath(), aimed.element);
  if (event.type === "pointermove") aimed.hovered = hit;
  if (event.type === "pointermove" || performance.now() > aimed.armedUntil) return;
  if (event.type === "pointerdown" && !aimed.pressed) {
    aimed[hit ? "pressed" : "missed"] = true;
    watch.scrolled = false; // so far it was only to reach the element
    if (hit) tellDriver({ pressed: true }); // now, since the page may be gone or stopped before it can be asked
  }
  if (event.type === "click" && hit) aimed.clicked = true;
  if (aimed.missed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** Listens ahead of the page. It is called again before each use, because document.open removes every listener. */
function guardPointer() {
  const types = "pointermove pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu";
  for (const type of types.split(" ")) addEventListener(type, checkPointer, true);
}

guardPointer();
