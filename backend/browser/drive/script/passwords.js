// Finding passwords, so that Go can keep them out of all that goes to the model.

/**
 * A field stays a password field when the page shows what is in it.
 * @type {WeakSet<Element>}
 */
const passwordFields = new WeakSet();
/** @type {WeakMap<Element, string>} */
const reportedPasswords = new WeakMap();

const typeObserver = new MutationObserver(noteRevealed);

/** @param {Node} root */
function observeTypes(root) {
  typeObserver.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/** @param {MutationRecord[]} records */
function noteRevealed(records) {
  for (const { target, oldValue } of records) {
    if (target instanceof Element && oldValue?.toLowerCase() === "password") passwordFields.add(target);
  }
}

// A field may be revealed before it is first seen. One in a shadow root is watched from the first input near it.
observeTypes(document);
for (const type of ["pointerdown", "focusin", "click"]) {
  const observeRoots = (/** @type {Event} */ event) => {
    for (const step of event.composedPath()) if (step instanceof ShadowRoot) observeTypes(step);
  };
  addEventListener(type, observeRoots, true);
}

/**
 * Also reports the field's value, if that is new.
 * @param {unknown} element
 * @returns {element is HTMLInputElement}
 */
function isPassword(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  noteRevealed(typeObserver.takeRecords());
  if (element.type === "password" || element.autocomplete.endsWith("-password")) passwordFields.add(element);
  if (!passwordFields.has(element)) return false;
  const [was, is] = [reportedPasswords.get(element) ?? "", element.value];
  if (is !== was) {
    reportedPasswords.set(element, is);
    tellDriver({ password: { was, is } });
  }
  return true;
}

// The user may sign in long before the agent first looks, and the page may log or repeat what they typed.
for (const type of ["focusin", "input"]) addEventListener(type, (event) => isPassword(event.composedPath()[0]), true);

/** @type {(() => void)[]} */
let unveilings = [];

/**
 * Hides the filled password fields until unveilPasswords, and returns whether there are any.
 * @param {"value" | "look"} what their values from a script, or their letters from a screenshot
 */
function veilPasswords(what) {
  const filled = queryDeep("input")
    .filter(isPassword)
    .filter((input) => input.value);
  for (const input of filled) {
    const { value, selectionStart, selectionEnd, style } = input;
    if (what === "value") {
      input.value = "(hidden)";
      unveilings.push(() => {
        input.value = value;
        input.setSelectionRange(selectionStart, selectionEnd);
      });
    } else if (input.type !== "password") {
      style.setProperty("-webkit-text-security", "disc", "important");
      unveilings.push(() => style.removeProperty("-webkit-text-security"));
    }
  }
  return filled.length > 0;
}

function unveilPasswords() {
  for (const unveil of unveilings.reverse()) unveil();
  unveilings = [];
}
