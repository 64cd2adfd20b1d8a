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
 * @returns {Appearance | undefined} nothing if neither it nor anything in it can be seen
 */
function appearanceOf(element, outer) {
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === "none") return undefined;
  const plain = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const clips = style.overflow !== "visible";
  if (display !== "contents" && isPutAway(element, style, clips, plain)) return undefined;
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
 */
function isPutAway(element, style, clips, plain) {
  if (element.getAttribute("hidden") === "until-found" || (!plain && !element.checkVisibility())) return true;
  const { position } = style;
  if ((!clips && position !== "fixed" && position !== "absolute") || isRoot(element)) return false;
  const box = element.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1) return clips && style.display !== "inline";
  if (position !== "absolute") return position === "fixed" && !inViewport(box);
  const frame = element instanceof HTMLElement ? element.offsetParent : null;
  if (!frame || isRoot(frame) || getComputedStyle(frame).overflowX !== "hidden") return box.right < -2000;
  const edge = frame.getBoundingClientRect();
  return box.left >= edge.right || box.right <= edge.left;
}

/** @param {Element} element */
function isRoot(element) {
  return element === document.body || element === document.documentElement;
}
