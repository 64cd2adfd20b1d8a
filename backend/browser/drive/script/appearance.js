// How an element is shown. A look reads this for every element, and reading styles is most of its cost, so each is read
// once and the rare ones only when needed.

/**
 * @typedef {object} Appearance
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {string} cursor
 * @property {boolean} visible
 * @property {boolean} clips it cuts off or scrolls what overflows it
 * @property {boolean} abreast its children stand side by side, whatever their own display
 *
 * The rest is inherited from the elements around it.
 * @property {boolean} control it is, or is in, a control
 * @property {boolean} transparent
 * @property {boolean} inert
 * @property {boolean} modal
 * @property {boolean} main
 * @property {boolean} cell
 * @property {boolean} pre
 * @property {number} heading its level, or 0
 */

/**
 * @param {Element} element
 * @param {Partial<Appearance>} outer that of its parent
 * @returns {Appearance | "collapsed" | undefined} nothing if neither it nor anything in it can be seen
 */
function appearanceOf(element, outer) {
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === "none") return undefined;
  const plain = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const clips = style.overflow !== "visible";
  const away = display !== "contents" && isPutAway(element, style, clips, plain);
  if (away) return away === "collapsed" ? away : undefined;
  const tag = element.localName;
  const marked = element.hasAttributes();
  return {
    style,
    display,
    clips,
    cursor: style.cursor,
    visible: plain || style.visibility === "visible",
    abreast: display.endsWith("flex") && style.flexDirection.startsWith("row"),
    control: !!outer.control,
    transparent: !plain && (outer.transparent || style.opacity === "0"),
    inert: outer.inert || (marked && element.hasAttribute("inert")),
    modal: outer.modal || (marked && element.matches("[aria-modal=true], dialog:modal")),
    main: outer.main || tag === "main" || (marked && element.getAttribute("role") === "main"),
    cell: display === "table-cell" || (!!outer.cell && display !== "table-row"),
    pre: outer.pre || tag === "pre",
    heading: /^h[1-6]$/.test(tag) ? Number(tag[1]) : (outer.heading ?? 0),
  };
}

/**
 * Whether an element is displayed and yet out of sight: collapsed, or slid aside.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} clips
 * @param {boolean} plain it is known to be rendered
 * @returns {boolean | "collapsed"}
 */
function isPutAway(element, style, clips, plain) {
  if (element.getAttribute("hidden") === "until-found" || (!plain && !element.checkVisibility())) return true;
  const { position } = style;
  if ((!clips && position !== "fixed" && position !== "absolute") || isRoot(element)) return false;
  const box = element.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1) return clips && style.display !== "inline" && "collapsed";
  if (position !== "absolute" && (position !== "fixed" || inViewport(box))) return false;
  const frame = element instanceof HTMLElement ? element.offsetParent : null;
  if (position === "fixed") {
    // In a transformed parent it is fixed to that, and can be scrolled to.
    const edge = frame?.getBoundingClientRect();
    return !edge || box.right <= 0 || box.left >= innerWidth || box.top > edge.bottom - 1 || box.bottom <= edge.top;
  }
  if (!frame || isRoot(frame) || getComputedStyle(frame).overflowX !== "hidden") return box.right < -2000;
  const edge = frame.getBoundingClientRect();
  return box.left >= edge.right || box.right <= edge.left;
}

/**
 * The elements in a collapsed one that it does not cut off, because they are placed relative to something outside it.
 * @param {Element} collapsed
 * @param {Element} parent
 * @returns {Element[]}
 */
function escapedFrom(collapsed, parent = collapsed) {
  return flatChildren(parent).flatMap((child) => {
    if (!(child instanceof HTMLElement)) return [];
    const { display, position } = getComputedStyle(child);
    if (display === "none") return [];
    const placed = position === "fixed" || position === "absolute";
    return placed && !lineage(child.offsetParent).includes(collapsed) ? [child] : escapedFrom(collapsed, child);
  });
}

/** @param {Element} element */
function isRoot(element) {
  return element === document.body || element === document.documentElement;
}
