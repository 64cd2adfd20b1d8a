// One walk over the document, which gives its visible text and its controls in reading order.

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {number} [heading] its level
 * @property {boolean} [ticking] it changes by itself, like a clock
 * @property {boolean} [main] it is in the main part of the page
 * @property {string} [frame] the id of a frame whose content belongs here
 *
 * @typedef {object} Piece a run of text with one parent, from which controls get their context
 * @property {string} text
 * @property {Element} parent
 * @property {Surroundings} within
 *
 * @typedef {object} Found
 * @property {Element} element
 * @property {Element} face what is seen of it, which for a hidden input is its label
 * @property {string} role
 * @property {string} label
 * @property {number} line
 * @property {boolean} modal
 *
 * @typedef {object} Surroundings what an element inherits from those around it
 * @property {boolean} [control]
 * @property {string} [cursor]
 * @property {boolean} [silent] text is transparent, or is an editor's value
 * @property {boolean} [inert]
 * @property {boolean} [modal]
 * @property {boolean} [main]
 * @property {boolean} [cell]
 * @property {boolean} [pre]
 * @property {boolean} [abreast] children stand side by side, whatever their own display
 * @property {number} [heading]
 */

/** @type {WeakMap<Element, string>} */
const frameIds = new WeakMap();
/** @type {Map<string, number>} */
const frameOwners = new Map();

/**
 * @param {Element} owner
 * @param {string} id
 */
function noteFrame(owner, id) {
  frameIds.set(owner, id);
  frameOwners.set(id, numberOf(owner));
}

const maxWalked = 60_000;
const opaqueTags = new Set(["select", "textarea", "video", "audio", "canvas", "noscript", "iframe", "object"]);

class Walk {
  /** @type {Line[]} */
  lines = [];
  /** @type {Piece[]} */
  pieces = [];
  /** @type {Found[]} */
  found = [];
  /**
   * The pieces inside each element, as a range.
   * @type {Map<Element, [number, number]>}
   */
  spans = new Map();
  /** @type {Line} */
  #line = { text: "" };
  #pre = false;

  /**
   * @param {Element} element
   * @param {Surroundings} outer
   */
  visit(element, outer) {
    if (this.spans.size >= maxWalked || element === markLayer?.host) return;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none" || (display !== "contents" && isPutAway(element, style))) return;
    if (element.shadowRoot) observeChanges(element.shadowRoot);

    const tag = element.localName;
    const visible = style.visibility === "visible";
    const within = surroundingsOf(element, style, outer);
    const inline = tag !== "br" && /^(inline|contents|ruby)/.test(display);
    const ownLine = display === "table-row" || tag === "pre" || !(inline || outer.abreast || within.cell);
    const gap = !ownLine && (display !== "inline" || tag === "br") && display !== "contents" ? " " : "";
    if (ownLine) this.endLine();
    else this.#line.text += display === "table-cell" && this.#line.text.trim() ? " | " : gap;

    const start = { piece: this.pieces.length, found: this.found.length, line: this.lines.length };
    const usable = visible && !within.inert && !(within.silent && style.pointerEvents === "none");
    const declared = usable && this.#addDeclared(element, within);
    const frame = visible && frameIds.get(element);
    if (frame && hasRoom(element)) {
      this.endLine();
      this.lines.push({ text: "", frame });
    }
    if (!opaqueTags.has(tag)) this.#visitChildren(element, within, visible);
    this.spans.set(element, [start.piece, this.pieces.length]);

    const role = usable && !declared && this.#impliedRole(element, style, outer, start);
    if (role && hasRoom(element)) {
      const found = { element, face: element, role, label: labelOf(element, role), line: start.line };
      this.found.splice(start.found, 0, { ...found, modal: !!within.modal });
    }
    if (ownLine) this.endLine();
    else this.#line.text += gap;
  }

  /**
   * @param {Element} element
   * @param {Surroundings} within
   * @param {boolean} visible
   */
  #visitChildren(element, within, visible) {
    const folded = element instanceof HTMLDetailsElement && !element.open;
    for (const child of flatChildren(element)) {
      if (child instanceof Element) {
        if (!folded || child.localName === "summary") this.visit(child, within);
      } else if (child instanceof Text && visible && !within.silent && !folded) {
        this.#addText(child.data, element, within);
      }
    }
  }

  /**
   * @param {string} text
   * @param {Element} parent
   * @param {Surroundings} within
   */
  #addText(text, parent, within) {
    this.#line.text += text;
    if (!text.trim()) return;
    this.#pre ||= !!within.pre;
    if (within.heading) this.#line.heading = within.heading;
    if (within.main) this.#line.main = true;
    if (isTicking(parent)) this.#line.ticking = true;
    const last = this.pieces.at(-1);
    if (last?.parent === parent) last.text = oneLine(`${last.text} ${text}`);
    else this.pieces.push({ text: oneLine(text), parent, within });
  }

  endLine() {
    if (!this.#line.text) return;
    const text = this.#pre ? this.#line.text.trim() : oneLine(this.#line.text).replace(/( \|)+$/, "");
    if (text) this.lines.push({ ...this.#line, text });
    this.#line = { text: "" };
    this.#pre = false;
  }

  /**
   * Adds the element if it says that it is a control, or is the visible label of a hidden one.
   * @param {Element} face
   * @param {Surroundings} within
   */
  #addDeclared(face, within) {
    const input = face instanceof HTMLLabelElement ? face.control : null;
    const standsIn = input?.matches("[type=checkbox], [type=radio], [type=file]") && !hasRoom(input);
    const element = input && standsIn ? input : face;
    const role = roleOf(element);
    if (!role && !input) return false;
    within.control = true;
    // A link around a floated or positioned child has no size of its own.
    const seen = hasRoom(face) || (face.firstElementChild && hasRoom(face.firstElementChild));
    if (role && seen && !(standsIn && this.found.some((other) => other.element === element))) {
      const label = labelOf(element, role);
      this.found.push({ element, face, role, label, line: this.lines.length, modal: !!within.modal });
    }
    return true;
  }

  /**
   * The role of an element that only behaves like a control. Its content has been walked.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Surroundings} outer
   * @param {{ piece: number, found: number }} start
   */
  #impliedRole(element, style, outer, start) {
    if (style.overflow !== "visible" && scrollsInside(element, style)) return "scrollarea";
    if (outer.control || element === document.body || element === document.documentElement) return "";
    const cursor = style.cursor === outer.cursor ? "" : style.cursor;
    if (element.getAttribute("draggable") === "true" || cursor === "grab" || cursor === "move") return "draggable";
    const [hand, listens] = [cursor === "pointer", listensForClicks(element)];
    if (!hand && (!listens || style.cursor.endsWith("-resize"))) return "";
    // A listener around other controls, or around much text, is mostly there for what it holds.
    if (this.found.length === start.found) return hand || this.pieces.length - start.piece <= 8 ? "clickable" : "";
    return listens && (hand || element.matches(`${rowSelector}, th, [role=columnheader]`)) ? "clickable" : "";
  }
}

/**
 * Whether an element is displayed and yet out of sight for good: collapsed, or slid off the screen.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isPutAway(element, style) {
  if (element === document.body || element === document.documentElement) return false;
  if (style.contentVisibility === "hidden") return true;
  const [clips, position] = [style.overflow !== "visible", style.position];
  if (!clips && position !== "fixed" && position !== "absolute") return false;
  const box = element.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1) return clips && style.display !== "inline";
  if (position !== "absolute") return position === "fixed" && !inViewport(box);
  const frame = element instanceof HTMLElement ? element.offsetParent : null;
  if (!frame || frame === document.body || getComputedStyle(frame).overflowX !== "hidden") return box.right < -2000;
  const edge = frame.getBoundingClientRect();
  return box.left >= edge.right || box.right <= edge.left;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Surroundings} outer
 * @returns {Surroundings}
 */
function surroundingsOf(element, style, outer) {
  const { display } = style;
  const tag = element.localName;
  return {
    control: outer.control,
    cursor: style.cursor,
    silent: outer.silent || style.opacity === "0",
    inert: outer.inert || element.hasAttribute("inert"),
    modal:
      outer.modal || element.getAttribute("aria-modal") === "true" || (tag === "dialog" && element.matches(":modal")),
    main: outer.main || tag === "main" || element.getAttribute("role") === "main",
    cell: display === "table-cell" || (outer.cell && display !== "table-row"),
    pre: outer.pre || tag === "pre",
    abreast: display.endsWith("flex") && style.flexDirection.startsWith("row"),
    heading: /^h[1-6]$/.test(tag) ? Number(tag[1]) : outer.heading,
  };
}

/**
 * The document as it is now, as JSON text, which crosses to Go faster than an object does.
 * @param {boolean} beforeAction what the page does from here on is the action's doing
 */
function look(beforeAction) {
  observeChanges(document);
  collectListeners();
  const walk = new Walk();
  if (document.documentElement) walk.visit(document.documentElement, {});
  walk.endLine();
  const contexts = contextsOf(walk);
  const focused = document.hasFocus() ? focusedElement() : null;
  const controls = walk.found.map(({ element, face, role, label, line, modal }, i) => ({
    node: numberOf(element),
    role,
    label,
    line,
    ...contexts[i],
    state: stateOf(element, role),
    href: element.getAttribute("href")?.replace(/^(#|javascript:.*)$/, "") || undefined,
    inView: inViewport(face.getBoundingClientRect()) || undefined,
    modal: modal || undefined,
    focused: element === focused || undefined,
  }));
  if (beforeAction) beginWatch();
  return JSON.stringify({ title: document.title, lines: walk.lines, controls, cut: walk.spans.size >= maxWalked });
}

/** The pictures that are large enough to mean something. */
function listImages() {
  return /** @type {HTMLImageElement[]} */ (queryDeep("img"))
    .filter((image) => hasRoom(image) && /^https?:/.test(image.currentSrc || image.src))
    .map(({ currentSrc, src, alt, naturalWidth, naturalHeight }) => ({
      src: currentSrc || src,
      alt,
      width: naturalWidth,
      height: naturalHeight,
    }));
}
