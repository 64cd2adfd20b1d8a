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
 * @property {Appearance} within
 *
 * @typedef {object} Found
 * @property {Element} element
 * @property {Element} face what is seen of it, which for a hidden input is its label
 * @property {string} role
 * @property {string} label
 * @property {number} line
 * @property {boolean} modal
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
   * @param {Partial<Appearance>} outer
   */
  visit(element, outer) {
    if (this.spans.size >= maxWalked || element === markLayer?.host) return;
    const own = appearanceOf(element, outer);
    if (own === "collapsed") for (const escaped of escapedFrom(element)) this.visit(escaped, outer);
    if (!own || own === "collapsed") return;
    if (element.shadowRoot) observeChanges(element.shadowRoot);

    const tag = element.localName;
    const { display, visible } = own;
    const inline = tag !== "br" && /^(inline|contents|ruby)/.test(display);
    const ownLine = display === "table-row" || tag === "pre" || !(inline || outer.abreast || own.cell);
    const gap = !ownLine && (display !== "inline" || tag === "br") && display !== "contents" ? " " : "";
    if (ownLine) this.endLine();
    else this.#line.text += display === "table-cell" && this.#line.text.trim() ? " | " : gap;

    const start = { piece: this.pieces.length, found: this.found.length, line: this.lines.length };
    const usable = visible && !own.inert && !(own.transparent && own.style.pointerEvents === "none");
    const declared = usable && this.#addDeclared(element, own);
    const frame = visible && frameIds.get(element);
    if (frame && hasRoom(element)) {
      this.endLine();
      this.lines.push({ text: "", frame });
    }
    if (usable && tag === "img") this.#addAreas(element, own);
    if (tag === "progress" || tag === "meter") this.#addGauge(element, own);
    else if (!opaqueTags.has(tag)) this.#visitChildren(element, own);
    this.spans.set(element, [start.piece, this.pieces.length]);

    const role = usable && !declared && this.#impliedRole(element, own, outer, start);
    if (role && hasRoom(element)) {
      const found = { element, face: element, role, label: labelOf(element, role), line: start.line };
      this.found.splice(start.found, 0, { ...found, modal: own.modal });
    }
    if (ownLine) this.endLine();
    else this.#line.text += gap;
  }

  /**
   * @param {Element} element
   * @param {Appearance} own
   */
  #visitChildren(element, own) {
    const folded = element.localName === "details" && !element.hasAttribute("open");
    const readable = own.visible && !own.transparent && !folded;
    for (const child of flatChildren(element)) {
      if (child instanceof Element) this.visit(child, own);
      else if (readable && child instanceof Text) this.#addText(child.data, element, own);
    }
  }

  /**
   * @param {string} text
   * @param {Element} parent
   * @param {Appearance} own
   */
  #addText(text, parent, own) {
    this.#line.text += text;
    if (!text.trim()) return;
    this.#pre ||= own.pre;
    if (own.heading) this.#line.heading = own.heading;
    if (own.main) this.#line.main = true;
    if (isTicking(parent)) this.#line.ticking = true;
    const last = this.pieces.at(-1);
    if (last?.parent === parent) last.text = oneLine(`${last.text} ${text}`);
    else this.pieces.push({ text: oneLine(text), parent, within: own });
  }

  /**
   * @param {Element} element
   * @param {Appearance} own
   */
  #addGauge(element, own) {
    const { value, max, min = 0 } = /** @type {HTMLMeterElement} */ (element);
    if (!own.visible || own.transparent || !element.hasAttribute("value") || max <= min) return;
    this.#addText(`${Math.round((100 * (value - min)) / (max - min))}%`, element, own);
  }

  /**
   * @param {Element} face an image
   * @param {Appearance} own
   */
  #addAreas(face, own) {
    for (const element of areasOf(face)) {
      if (!hasRoom(face) || imageOf(element) !== face) continue;
      const label = labelOf(element, "link");
      this.found.push({ element, face, role: "link", label, line: this.lines.length, modal: own.modal });
    }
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
   * @param {Appearance} own
   */
  #addDeclared(face, own) {
    const input = face instanceof HTMLLabelElement ? face.control : null;
    const standsIn = input?.matches("[type=checkbox], [type=radio], [type=file]") && !hasRoom(input);
    const element = input && standsIn ? input : face;
    const role = roleOf(element);
    if (!role && !input) return false;
    own.control = true;
    // A link around a floated or positioned child has no size of its own.
    const seen = hasRoom(face) || (face.firstElementChild && hasRoom(face.firstElementChild));
    if (role && seen && !(standsIn && this.found.some((other) => other.element === element))) {
      const label = labelOf(element, role);
      this.found.push({ element, face, role, label, line: this.lines.length, modal: own.modal });
    }
    return true;
  }

  /**
   * The role of an element that only behaves like a control. Its content has been walked.
   * @param {Element} element
   * @param {Appearance} own
   * @param {Partial<Appearance>} outer
   * @param {{ piece: number, found: number }} start
   */
  #impliedRole(element, own, outer, start) {
    if (own.clips && scrollsInside(element, own.style)) return "scrollarea";
    const cursor = own.cursor === outer.cursor ? "" : own.cursor;
    const drags = cursor === "grab" || cursor === "move" || element.getAttribute("draggable") === "true";
    const hand = cursor === "pointer";
    const listens = listensForClicks(element) && !own.cursor.endsWith("-resize");
    if (!(drags || hand || listens) || outer.control || isRoot(element)) return "";
    if (drags) return "draggable";
    // A listener around other controls, or around much text, is mostly there for what it holds.
    if (this.found.length === start.found) return hand || this.pieces.length - start.piece <= 8 ? "clickable" : "";
    return listens && (hand || element.matches(`${rowSelector}, th, [role=columnheader]`)) ? "clickable" : "";
  }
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
  forgetTyping();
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
