// The text around a control. It tells one "Delete" from the next, both to the model and, in Go, to the ref that
// has to stay with its item while a list changes.

/**
 * @typedef {object} Context
 * @property {boolean} [repeated] another control has the same role and label
 * @property {boolean} [listed] it is in a row, or one of a run of its kind
 * @property {string} [near] the text that best names its item
 * @property {string} [row] all the text of its item
 * @property {string} [around] the first plain text of the closest element that has any
 * @property {boolean} [inItem] it has no twin, but is in a row or a card
 * @property {string[]} [keys] the numbers that identify its item
 * @property {string} [held] the pictures and values of an item that its words do not tell from the others
 * @property {boolean} [edited] one of those values has just been typed
 */

const rowSelector = "tr, li, [role=row], [role=listitem]";
/** How many pieces of an element's text are considered. */
const maxPieces = 40;

/**
 * @param {Walk} walk
 * @returns {Context[]} one for each control that the walk found
 */
function contextsOf(walk) {
  /** @type {Map<string, Found[]>} */
  const kinds = new Map();
  for (const found of walk.found) {
    const kind = `${found.role} ${found.label}`;
    if (!kinds.get(kind)?.push(found)) kinds.set(kind, [found]);
  }
  /** @type {Map<Found, Context>} */
  const contexts = new Map();
  for (const twins of kinds.values()) {
    const told = twins.length > 1 ? tellApart(walk, twins) : twins.map((found) => loneContext(walk, found));
    twins.forEach((found, i) => {
      contexts.set(found, { ...told[i], around: textAround(walk, found.face) });
    });
  }
  return walk.found.map((found) => contexts.get(found) ?? {});
}

/**
 * @param {Walk} walk
 * @param {Element} element
 */
function piecesIn(walk, element) {
  const [start, end] = walk.spans.get(element) ?? [0, 0];
  return walk.pieces.slice(start, Math.min(end, start + maxPieces));
}

/** @param {string} text */
function hasLetters(text) {
  return /\p{L}/u.test(text);
}

/**
 * @param {Walk} walk
 * @param {Element} element
 */
function textAround(walk, element) {
  for (let at = flatParent(element); at; at = flatParent(at)) {
    const plain = piecesIn(walk, at).find((piece) => !piece.within.control && hasLetters(piece.text));
    if (plain) return plain.text.slice(0, 100);
  }
  return undefined;
}

/**
 * The text that a person would take for the caption of a control without one.
 * @param {Walk} walk
 * @param {Found} found
 * @param {Element} item
 */
function textBeside(walk, { role }, item) {
  const [start, end] = walk.spans.get(item) ?? [0, 0];
  const before = walk.pieces.slice(Math.max(0, start - 12), start).findLast((piece) => !piece.within.control);
  const after = walk.pieces[end]?.within.control ? undefined : walk.pieces[end];
  if (role === "scrollarea") return walk.pieces[start]?.text;
  return (/checkbox|radio|switch/.test(role) ? (after ?? before) : (before ?? after))?.text;
}

/**
 * @param {Walk} walk
 * @param {Found} found
 * @returns {Context}
 */
function loneContext(walk, found) {
  const { face, role, label } = found;
  const row = face.closest(rowSelector);
  // A link or a checkbox may be the name of its row. A button only says what can be done to it.
  const first = (row ? piecesIn(walk, row) : []).find(
    ({ text }) => hasLetters(text) && !(role === "button" && label.includes(text)),
  );
  const near = first && !label.includes(first.text) ? first.text : label ? undefined : textBeside(walk, found, face);
  const item = row ?? cardAround(face);
  return {
    near: near?.slice(0, 200),
    listed: row !== null || inRun(walk, face) || undefined,
    inItem: item !== null || undefined,
    keys: keysOf(walk, item ?? flatParent(face) ?? face),
  };
}

/**
 * Whether an element, or a wrapper that adds no text to it, is one of three or more alike.
 * @param {Walk} walk
 * @param {Element} element
 */
function inRun(walk, element) {
  const length = piecesIn(walk, element).length;
  for (let at = /** @type {Element | null} */ (element); at && piecesIn(walk, at).length === length; ) {
    const { localName, className, previousElementSibling: before, nextElementSibling: after } = at;
    const neighbours = [before?.previousElementSibling, before, after, after?.nextElementSibling];
    if (neighbours.filter((other) => other?.localName === localName && other.className === className).length >= 2) {
      return true;
    }
    at = flatParent(at);
  }
  return false;
}

/**
 * @param {Walk} walk
 * @param {Found[]} twins
 * @returns {Context[]}
 */
function tellApart(walk, twins) {
  const items = itemsOf(walk, twins);
  const rows = twins.map((found, i) => {
    const pieces = piecesIn(walk, items[i] ?? found.face).filter(({ text }) => text !== found.label);
    // A card's heading names it better than a badge above that.
    const heading = pieces.slice(0, 3).findIndex((piece) => piece.within.heading);
    const ordered = heading > 0 ? [...pieces.slice(heading), ...pieces.slice(0, heading)] : pieces;
    return ordered.slice(0, 12).map(({ text }) => text.slice(0, 200));
  });
  // Numbers come last, because a row's number stays behind when the row moves.
  const words = rows.map((row) => row.filter(hasLetters));
  const columns = Array.from({ length: 6 }, (_, column) => tally(words.map((row) => row[column])));
  const best = columns.reduce((a, b) => (b.size > a.size ? b : a));
  const wholes = tally(rows.map((row) => row.join(" | ")));
  const wordings = tally(words.map(String));
  return twins.map((found, i) => {
    const item = items[i] ?? found.face;
    const contents = wordings.get(String(words[i])) === 1 && words[i]?.length ? {} : contentsOf(item);
    const known = { repeated: true, keys: keysOf(walk, item), ...contents };
    const row = rows[i]?.join(" | ") ?? "";
    const name = words[i]?.[columns.indexOf(best)];
    if (name && best.get(name) === 1) return { ...known, near: name, row };
    if (row && wholes.get(row) === 1) return { ...known, near: row, row };
    const plain = piecesIn(walk, item).some((piece) => !piece.within.control);
    const near = plain ? row : textBeside(walk, found, item)?.slice(0, 200);
    return { ...known, near, row: near };
  });
}

/**
 * For each twin, the largest element around it that holds no other twin, or its row.
 * @param {Walk} walk
 * @param {Found[]} twins
 */
function itemsOf(walk, twins) {
  const lineages = twins.map(({ face }) => lineage(face));
  const holds = tally(lineages.flat());
  return lineages.map((chain) => {
    const own = piecesIn(walk, /** @type {Element} */ (chain[0])).length;
    return chain.find((element, i) => {
      const parent = chain[i + 1];
      if (!parent) return true;
      const length = piecesIn(walk, element).length;
      if (length > own && element.matches(rowSelector)) return true;
      // Twins in one row, such as a checkbox in each column, still get the text of that row.
      return holds.get(parent) !== 1 && !(length === own && parent.matches("tr, [role=row]"));
    });
  });
}

/**
 * How often each value occurs.
 * @template T
 * @param {(T | undefined)[]} values
 */
function tally(values) {
  /** @type {Map<T, number>} */
  const counts = new Map();
  for (const value of values) if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
