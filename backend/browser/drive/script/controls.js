// Which elements can be acted on, and what state they are in.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */
/** @typedef {Record<string, string | boolean>} ControlState */

const ariaControls = new Set(
  `button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem
   textbox searchbox combobox slider spinbutton`.split(/\s+/),
);

/** @type {Record<string, string>} */
const inputRoles = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  file: "file",
  color: "color",
  date: "date",
  time: "time",
  month: "month",
  week: "week",
  "datetime-local": "datetime",
};

/**
 * @param {Element} element
 * @returns {element is Field}
 */
function isField(element) {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  );
}

/**
 * The role of an element that declares itself a control, and otherwise "".
 * @param {Element} element
 * @returns {string}
 */
function roleOf(element) {
  const tag = element.localName;
  if (tag === "input" && isPassword(element)) return "password";
  if (tag === "select") return "select";
  const declared = element.getAttribute("role");
  if (declared && ariaControls.has(declared)) return declared;
  if (tag === "input") return inputRoles[/** @type {HTMLInputElement} */ (element).type] ?? "textbox";
  if (tag === "button" || tag === "summary") return "button";
  if ((tag === "a" || tag === "area") && element.hasAttribute("href")) return "link";
  return tag === "textarea" || isEditor(element) ? "textbox" : "";
}

/** @param {Element} element */
function isEditor(element) {
  if (!element.hasAttribute("contenteditable") && element !== document.body) return false;
  return element instanceof HTMLElement && element.isContentEditable;
}

/** @param {Element} element */
function isDisabled(element) {
  return element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
}

/** @type {WeakSet<EventTarget>} */
const listening = new WeakSet();

/** Takes from page-listeners.js the elements that have got a listener for clicks. */
function collectListeners() {
  const hear = (/** @type {Event} */ event) => listening.add(event.composedPath()[0] ?? window);
  addEventListener("hermes-listener", hear, true);
  dispatchEvent(new Event("hermes-listeners"));
  removeEventListener("hermes-listener", hear, true);
}

/** @param {Element} element */
function listensForClicks(element) {
  if (listening.has(element)) return true;
  return element.hasAttributes() && element.matches("[onclick], [ondblclick], [onmousedown], [onpointerdown]");
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function scrollsInside(element, style) {
  if (element === document.documentElement) return false;
  // Unless the root has an overflow of its own, that of the body is the viewport's.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  return (
    (/auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 4) ||
    (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 4)
  );
}

/**
 * What a field or an editor holds.
 * @param {Element} element
 */
function contentOf(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((o) => o.label).join(", ");
  if (element instanceof HTMLInputElement && element.files) return [...element.files].map((f) => f.name).join(", ");
  if (isField(element)) return element.value;
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are in its layout
  if (element instanceof HTMLElement && element.isContentEditable) return element.innerText.trim();
  const shown = element.getAttribute("role") === "combobox" ? oneLine(spokenText(element, true)) : "";
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? shown;
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {ControlState}
 */
function stateOf(element, role) {
  /** @type {ControlState} */
  const state = {};
  for (const name of ["checked", "expanded", "pressed"]) {
    const value = element.getAttribute(`aria-${name}`);
    if (value) state[name] = value === "mixed" ? value : value === "true";
  }
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    state.checked = element.indeterminate ? "mixed" : element.checked;
  } else if (role !== "button" && role !== "link") {
    const value = contentOf(element);
    if (value) state.value = role === "password" ? "(hidden)" : value.slice(0, 2000);
  }
  if (element.localName === "summary") state.expanded = element.parentElement?.hasAttribute("open") ?? false;
  if (element.matches("[aria-selected=true], [aria-current]:not([aria-current=false]), .active, .selected")) {
    state.selected = true;
  }
  if (isDisabled(element)) state.disabled = true;
  if (!isField(element)) return state;

  if (element instanceof HTMLSelectElement) state.options = optionsOf(element, 12);
  else if (element.readOnly) state.readonly = true;
  // The browser shows this message in a bubble that is no part of the page.
  if (element.matches(":user-invalid")) state.invalid = element.validationMessage;
  else if (element.getAttribute("aria-invalid") === "true") state.invalid = true;
  return state;
}

/**
 * @param {HTMLSelectElement} select
 * @param {number} most
 */
function optionsOf(select, most) {
  const labels = [...select.options].filter(isOffered).map((option) => option.label);
  return labels.slice(0, most).join(" | ") + (labels.length > most ? ` | … ${labels.length - most} more` : "");
}

/** @param {HTMLOptionElement} option */
function isOffered(option) {
  return !option.hidden && !option.matches(":disabled");
}
