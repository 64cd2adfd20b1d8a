// Getting fields ready for real keys, and setting those whose own pop-up keys cannot work.

/** @type {Record<string, string>} */
const pickerFormats = {
  date: "2025-12-31",
  time: "23:59",
  month: "2025-12",
  week: "2025-W52",
  "datetime-local": "2025-12-31T23:59",
  color: "#ff8800",
  range: "50",
};

/**
 * How an element takes a value.
 * @param {number} node
 * @returns {"text" | "select" | "picker" | "file" | "readonly" | "none"}
 */
function entryKind(node) {
  const element = elementOf(node);
  if (element instanceof HTMLSelectElement) return "select";
  if (isField(element) && element.hasAttribute("readonly")) return "readonly";
  if (element instanceof HTMLInputElement && element.type === "file") return "file";
  if (element instanceof HTMLInputElement && element.type in pickerFormats) return "picker";
  return takesText(element) || /^(textbox|searchbox|combobox)$/.test(roleOf(element)) ? "text" : "none";
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLElement}
 */
function takesText(element) {
  return element instanceof HTMLElement && element.matches(":read-write");
}

/** @param {number} node */
function focusOn(node) {
  const element = elementOf(node);
  if (isDisabled(element)) throw new Error("it is disabled");
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus();
  if (!lineage(focusedElement()).includes(element)) throw new Error("it does not take the keyboard's focus");
}

/**
 * After a click on a field, selects all that is in whichever one took the focus. Some open another to type into.
 * @param {number} node
 */
function selectContent(node) {
  const clicked = numberedNodes.get(node)?.deref();
  if (!takesText(focusedElement()) && clicked instanceof HTMLElement) clicked.focus();
  const field = focusedElement();
  if (!takesText(field)) throw new Error("it did not take the keyboard's focus");
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  const other = !!clicked && !lineage(field).includes(clicked) && !lineage(clicked).includes(field);
  typing = { field, diverted: false };
  addEventListener("beforeinput", checkTyping, true);
  return { node: numberOf(field), content: contentOf(field), secret: isPassword(field), other };
}

/**
 * The field that is about to be typed into, until it gets its first input. After that the focus may move on, as it does in a code.
 * @type {{ field: Element, diverted: boolean } | undefined}
 */
let typing;

/**
 * Swallows text that would go to another of the page's known fields.
 * @param {Event} event
 */
function checkTyping(event) {
  const [target] = event.composedPath();
  if (!typing || !event.isTrusted || !(target instanceof Element)) return;
  const arrived = lineage(target).includes(typing.field) || lineage(typing.field).includes(target);
  if (!typing.diverted && (arrived || !nodeNumbers.has(target))) {
    typing = undefined;
    return;
  }
  typing.diverted = true;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Ends the guard, and says whether it swallowed the text. */
function endTyping() {
  const diverted = !!typing?.diverted;
  typing = undefined;
  return diverted;
}

/**
 * What a field holds, or null if the page has replaced it.
 * @param {number} node
 */
function contentNow(node) {
  const element = numberedNodes.get(node)?.deref();
  return element?.isConnected ? contentOf(element) : null;
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * @param {number} node
 * @param {string} value
 */
function setPicker(node, value) {
  const input = /** @type {HTMLInputElement} */ (elementOf(node));
  const before = input.value;
  input.focus();
  input.value = value;
  // The browser turns what it cannot read into nothing, black or the middle of the range.
  const unread = { color: !/^#[\da-f]{6}$/i.test(value), range: Number.isNaN(Number(value)) }[input.type];
  if (unread ?? (value !== "" && input.value === "")) {
    input.value = before;
    throw new Error(`it takes a value like ${pickerFormats[input.type]}`);
  }
  announceChange(input);
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} wanted a label, a value, or a part of just one label
 */
function findOption(select, wanted) {
  const options = [...select.options].filter(isOffered);
  const lower = oneLine(wanted).toLowerCase();
  const partial = options.filter((option) => option.label.toLowerCase().includes(lower));
  const option =
    options.find((option) => option.label === wanted) ??
    options.find((option) => oneLine(option.label).toLowerCase() === lower) ??
    options.find((option) => option.value === wanted) ??
    (partial.length === 1 ? partial[0] : undefined);
  if (option) return option;
  if (partial.length > 1)
    throw new Error(
      `several options match: ${partial
        .slice(0, 30)
        .map((o) => o.label)
        .join(" | ")}`,
    );
  throw new Error(`it has no such option, only: ${optionsOf(select, 60)}`);
}

/** @type {(() => void) | undefined} */
let unconfirmedChoice;

/** Chooses outright if the page swallowed the key, which would leave the option before selected. */
function confirmChoice() {
  unconfirmedChoice?.();
  unconfirmedChoice = undefined;
}

/**
 * Gets a list ready for one real key to choose an option, by quietly selecting the option before it: typing a first
 * letter then moves on to the wanted one, with no pop-up and a single change. Where that cannot work, chooses it outright.
 * @param {number} node
 * @param {string} wanted
 * @returns {{ key?: string, label: string }}
 */
function prepareChoice(node, wanted) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(node));
  const several = select.multiple && ![...select.options].some((option) => option.label === wanted);
  const options = (several ? wanted.split(/\s*[|,]\s*/) : [wanted]).map((text) => findOption(select, text));
  const label = [...select.options].flatMap((option) => (options.includes(option) ? option.label : [])).join(", ");
  select.blur(); // which forgets the letters typed before
  select.focus();
  if (!select.multiple && options[0]?.selected) return { label };
  if (options[0] && !select.multiple && select.size <= 1 && /^[a-z\d]/i.test(label)) {
    const chosen = options[0];
    const heard = new AbortController();
    addEventListener("input", () => heard.abort(), { capture: true, signal: heard.signal });
    unconfirmedChoice = () => {
      if (heard.signal.aborted) return;
      chosen.selected = true;
      announceChange(select);
    };
    select.selectedIndex = (options[0].index || select.length) - 1;
    return { key: label.charAt(0), label };
  }
  for (const option of select.options) option.selected = options.includes(option);
  announceChange(select);
  return { label };
}

/** @param {number} node */
function fileField(node) {
  const input = elementOf(node);
  return { multiple: input.hasAttribute("multiple"), disabled: isDisabled(input) };
}
