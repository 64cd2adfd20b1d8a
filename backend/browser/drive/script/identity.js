// What makes an item the one that it is, besides its name: its numbers, its pictures and what its fields hold.

/** A number that names something, unlike a price, a time, a small count or one with a unit. */
const identifier = /#\d+|(?<![\d\p{Sc}.,:])\d{3,}(?![\d%]|[.,:]\d|\s?[\p{L}\p{Sc}])/gu;

/**
 * @param {Walk} walk
 * @param {Element} item
 * @returns {string[] | undefined}
 */
function keysOf(walk, item) {
  const texts = piecesIn(walk, item)
    .slice(0, 12)
    .map(({ text }) => text.slice(0, 200));
  /** @type {string[]} */
  const keys = texts.join(" | ").match(identifier) ?? [];
  // A small number at the start is a key too, unless it may be the row's place.
  const [first = ""] = texts;
  if (/^\d\d?$/.test(first) && Number(first) > (item.parentElement?.childElementCount ?? 0)) keys.push(first);
  return keys.length > 0 ? keys : undefined;
}

/**
 * The value that each field was left with by input since the last look.
 * @type {WeakMap<EventTarget, string>}
 */
let typedValues = new WeakMap();

// In both phases, since the page may reformat the value or stop the event.
for (const capture of [true, false]) {
  const note = (/** @type {Event} */ event) => {
    const [field] = event.composedPath();
    if (field instanceof Element && isField(field)) typedValues.set(field, contentOf(field));
  };
  addEventListener("input", note, capture);
}

function forgetTyping() {
  typedValues = new WeakMap();
}

/**
 * What an item shows that is not text, for one whose text is like another's.
 * @param {Element} item
 * @returns {{ held?: string, edited?: boolean }}
 */
function contentsOf(item) {
  const selector = "img, textarea, select, input:not([type=checkbox], [type=radio], [type=button], [type=submit])";
  const parts = [item, ...item.querySelectorAll(selector)]
    .slice(0, 12)
    .filter((e) => e.matches(selector) && hasRoom(e));
  const shown = parts.map((part) => {
    if (part instanceof HTMLImageElement) return part.alt || part.getAttribute("src")?.slice(-200);
    return isPassword(part) ? "" : contentOf(part).slice(0, 2000);
  });
  return {
    held: shown.filter(Boolean).join(" | ") || undefined,
    edited: parts.some((part) => typedValues.get(part) === contentOf(part)) || undefined,
  };
}

/**
 * The closest element around a control that is built like the one beside it.
 * @param {Element} face
 */
function cardAround(face) {
  let card = flatParent(face);
  for (let depth = 0; card && depth < 4; depth++, card = flatParent(card)) {
    const { localName, className, childElementCount } = card;
    const alike = (/** @type {Element | null} */ other) =>
      other?.localName === localName &&
      other.className === className &&
      other.childElementCount === childElementCount &&
      other.getElementsByTagName(face.localName).length > 0;
    if (alike(card.previousElementSibling) || alike(card.nextElementSibling)) return card;
  }
  return null;
}
