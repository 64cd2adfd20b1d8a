// What an element is called.

/** Roles whose content is a value, or too long to be a name. */
const namelessContent = new Set(["textbox", "searchbox", "password", "combobox", "select", "listbox", "scrollarea"]);

/**
 * The accessible name, with the fallbacks that a sighted person has.
 * @param {Element} element
 * @param {string} role
 */
function labelOf(element, role) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const attribute = (/** @type {string} */ name) => oneLine(element.getAttribute(name));
  const textOfAll = (/** @type {(Element | null)[]} */ sources) =>
    oneLine(sources.map((source) => (source ? spokenText(source, true) : "")).join(" "));
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const label =
    textOfAll(ids.map((id) => root.getElementById(id))) ||
    attribute("aria-label") ||
    (role !== "button" && textOfAll(labelsOf(element))) ||
    (element instanceof HTMLInputElement && role === "button" && buttonCaption(element)) ||
    (!namelessContent.has(role) && captionOf(element)) ||
    (element instanceof HTMLAreaElement && attribute("alt")) ||
    attribute("title") ||
    attribute("placeholder") ||
    attribute("aria-placeholder") ||
    attribute("data-placeholder") ||
    (role !== "scrollarea" && iconName(element)) ||
    "";
  return label.slice(0, 300);
}

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
function labelsOf(element) {
  // Each lookup searches the document, so it is made only for a field that can have a label.
  return isField(element) && (element.id || element.closest("label")) ? [...(element.labels ?? [])] : [];
}

/**
 * What is written on an element. Pictures count only if there are no words, and the icon says what a bare number counts.
 * @param {Element} element
 */
function captionOf(element) {
  const written = oneLine(spokenText(element, true, false));
  if (hasLetters(written)) return written;
  const spoken = oneLine(spokenText(element, true));
  return spoken && !hasLetters(spoken) ? oneLine(`${spoken} ${iconName(element)}`) : spoken;
}

/** @param {HTMLInputElement} input */
function buttonCaption(input) {
  return oneLine(input.value || input.alt) || { submit: "Submit", reset: "Reset" }[input.type];
}

/**
 * The text of an element as a screen reader would say it.
 * @param {Element} element
 * @param {boolean} [asked] it is the element whose text is wanted, and counts even if hidden
 * @param {boolean} [pictures] their descriptions are included
 * @returns {string}
 */
function spokenText(element, asked, pictures = true) {
  if (!pictures && (element instanceof HTMLImageElement || element instanceof SVGSVGElement)) return " ";
  if (element instanceof HTMLImageElement) return ` ${element.alt} `;
  if (element instanceof SVGSVGElement) {
    return ` ${element.getAttribute("aria-label") ?? element.querySelector("title")?.textContent ?? ""} `;
  }
  if (isField(element)) return " ";
  let gap = "";
  if (!asked) {
    const { display, visibility } = getComputedStyle(element);
    if (display === "none" || visibility !== "visible" || element.getAttribute("aria-hidden") === "true") return "";
    if (element.hasAttribute("aria-label")) return ` ${element.getAttribute("aria-label")} `;
    if (display !== "inline" || element.localName === "br") gap = " ";
  }
  let text = "";
  for (const child of flatChildren(element)) {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element) text += spokenText(child, false, pictures);
    if (text.length > 2000) break;
  }
  return gap + text + gap;
}

const iconClass = /(?:^|\s)(?:fa|bi|mdi|ti|ri|icon|lucide|glyphicon|octicon)-([a-z][a-z0-9-]+)/g;
const iconModifier = /^(?:solid|regular|light|brands|fw|lg|sm|xs|spin|btn|button|only)$/;

/**
 * Names a control that shows only an icon by that icon's class, as in "trash icon".
 * @param {Element} element
 */
function iconName(element) {
  for (const part of [element, ...element.querySelectorAll("i, svg, span")]
    .slice(0, 5)
    .filter((e) => e.checkVisibility())) {
    for (const [, name = ""] of (part.getAttribute("class") ?? "").matchAll(iconClass)) {
      if (!iconModifier.test(name)) return `${name.replace(/-fill$/, "").replaceAll("-", " ")} icon`;
    }
  }
  return "";
}
