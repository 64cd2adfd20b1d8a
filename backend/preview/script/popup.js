// A select's list and an input's picker are windows of their own, which a screencast omits. The pane draws them instead.

/** @type {HTMLSelectElement | HTMLInputElement | undefined} */
let panePopupOwner;

/**
 * Whether the event would open a pop-up of the element's.
 * @param {EventTarget | undefined} element
 * @param {MouseEvent | KeyboardEvent} event
 * @returns {element is HTMLSelectElement | HTMLInputElement}
 */
function paneOpensPopup(element, event) {
  const byKey = event instanceof KeyboardEvent && (event.key === " " || (event.altKey && event.key === "ArrowDown"));
  if (element instanceof HTMLSelectElement) {
    const native = !element.multiple && element.size <= 1 && getComputedStyle(element).appearance !== "base-select";
    const byEnter = event instanceof KeyboardEvent && event.key === "Enter";
    return (
      native && (byKey || byEnter || (event instanceof MouseEvent && event.type === "mousedown" && event.button === 0))
    );
  }
  if (!(element instanceof HTMLInputElement) || element.readOnly) return false;
  if (element.type === "color") return event.type === "click";
  if (!["date", "datetime-local", "month", "week", "time"].includes(element.type)) return false;
  // The rest of the field is for typing into.
  const icon = element.getBoundingClientRect().right - Number.parseFloat(getComputedStyle(element).paddingRight) - 26;
  return byKey || (event instanceof MouseEvent && event.type === "click" && event.clientX >= icon);
}

/** @param {HTMLSelectElement | HTMLInputElement} element */
function paneDescribePopup(element) {
  const box = element.getBoundingClientRect().toJSON();
  if (element instanceof HTMLInputElement)
    return { box, type: element.type, value: element.value, min: element.min, max: element.max };
  const options = [...element.options]
    .filter((option) => getComputedStyle(option).display !== "none")
    .map((option) => ({
      index: option.index,
      label: option.label,
      group: option.closest("optgroup")?.label,
      disabled: option.matches(":disabled"),
    }));
  return { box, type: "select", value: String(element.selectedIndex), options: options.slice(0, 5000) };
}

/** @param {string} value */
function paneChoose(value) {
  const element = panePopupOwner;
  if (!element || value === (element instanceof HTMLSelectElement ? String(element.selectedIndex) : element.value))
    return;
  if (element instanceof HTMLSelectElement) element.selectedIndex = Number(value);
  else element.value = value;
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

for (const type of /** @type {const} */ (["mousedown", "click", "keydown"])) {
  addEventListener(
    type,
    (event) => {
      const element = event.composedPath()[0];
      if (!event.isTrusted || !paneOpensPopup(element, event) || element.matches(":disabled")) return;
      // Added now, this runs after the element's own handlers, which may want no pop-up.
      element.addEventListener(
        type,
        (same) => {
          if (same !== event || event.defaultPrevented) return;
          event.preventDefault();
          element.focus();
          panePopupOwner = element;
          signal("popup", paneDescribePopup(element));
        },
        { once: true },
      );
    },
    true,
  );
}
