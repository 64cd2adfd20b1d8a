// Whether the page is still reacting to an action. What it was doing anyway, and what it never stops doing, does not count.

/** How long a node that keeps changing is waited for, as one that slides open does. */
const changePatience = 800;
const paintOnly = /color|shadow|background|outline|fill|stroke|filter|decoration/;

/**
 * @typedef {object} Habit
 * @property {number} watch the watch in which the node last changed
 * @property {number} since when it first changed in that watch
 * @property {number} unprompted how many times in a row it has changed with no action to explain it
 * @property {number} last when it last did
 * @property {boolean} [text] its content changed, and not only an attribute
 * @property {Set<string>} [wordings] the words that it has shown by itself
 * @property {boolean} [varied] the last of those were new, so new words are no news
 */

/** @type {WeakMap<Node, Habit>} */
const habits = new WeakMap();
/** A new document is watched from its start, since loading is an action's doing. */
const watch = { number: 0, open: true, stirred: false, changed: false, scrolled: false };
/** @type {WeakSet<Node>} */
const observedRoots = new WeakSet();
const changeObserver = new MutationObserver(noteMutations);

/** @param {Document | ShadowRoot} root */
function observeChanges(root) {
  if (observedRoots.has(root)) return;
  observedRoots.add(root);
  observeTypes(root);
  changeObserver.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  root.addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

function noteScroll() {
  if (watch.open) watch.stirred = watch.scrolled = true;
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  const now = performance.now();
  for (const { type, target, addedNodes, removedNodes } of records) {
    if (markLayer && [target, addedNodes[0], removedNodes[0]].includes(markLayer.host)) continue;
    const node = type === "characterData" ? (target.parentNode ?? target) : target;
    if (type !== "attributes") checkWording(node, now);
    if (noteChange(node, now, type !== "attributes")) watch.stirred = watch.changed = true;
  }
  followMarks();
}

/**
 * Ends the habit of a restless node whose new text is the action's doing: it was written by the handler of the input, or
 * has other words where only numbers used to change.
 * @param {Node} node
 * @param {number} now
 */
function checkWording(node, now) {
  const habit = habits.get(node);
  if (!habit || !(node instanceof Element)) return;
  const own = node.childElementCount > 8 ? [] : flatChildren(node).filter((child) => child instanceof Text);
  const wording = own.map((text) => text.data.slice(0, 200).replace(/\P{L}/gu, "")).join("");
  habit.wordings ??= new Set();
  const novel = habit.wordings.size > 0 && !habit.wordings.has(wording);
  const direct = window.event instanceof UIEvent && /click|down|up|input/.test(window.event.type);
  if (watch.open && isRestless(habit, now) && (direct || (novel && !habit.varied))) {
    Object.assign(habit, { unprompted: 0, since: now });
  }
  if (habit.wordings.size > 50) habit.wordings.clear();
  habit.wordings.add(wording);
  habit.varied = novel;
}

/**
 * Records that a node changed, and returns whether that may be the action's doing.
 * @param {Node} node
 * @param {number} now
 * @param {boolean} [text]
 */
function noteChange(node, now, text) {
  const habit = habits.get(node) ?? { watch: -1, since: now, unprompted: 0, last: -Infinity };
  habits.set(node, habit);
  if (habit.watch !== watch.number) Object.assign(habit, { watch: watch.number, since: now });
  if (watch.open && !isRestless(habit, now) && now - habit.since < changePatience) return true;
  if (now - habit.last > 5) habit.unprompted = now - habit.last < 3000 ? habit.unprompted + 1 : 1;
  habit.last = now;
  habit.text ||= text;
  return false;
}

/**
 * @param {Habit} habit
 * @param {number} now
 */
function isRestless(habit, now) {
  return habit.unprompted >= 2 && now - habit.last < 3000;
}

/**
 * Whether an element's text keeps changing by itself.
 * @param {Element} element
 */
function isTicking(element) {
  const habit = habits.get(element);
  return !!habit?.text && isRestless(habit, performance.now());
}

/** The elements whose place or visibility is being animated to an end that is near. */
function animatedElements() {
  return document.getAnimations().flatMap((animation) => {
    const { effect, playState, currentTime } = animation;
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return [];
    if (animation instanceof CSSTransition && paintOnly.test(animation.transitionProperty)) return [];
    return Number(effect.getComputedTiming().endTime) - Number(currentTime) < 1500 ? [effect.target] : [];
  });
}

/**
 * Puts a question to page-timers.js. A page can fake the answer, which only changes how long we wait.
 * @param {"begin" | "end" | "ask"} what
 * @returns {string} "soon" or "later" if a timer that the action set has yet to fire
 */
function askTimers(what) {
  let answer = "";
  const hear = (/** @type {Event} */ event) => {
    answer = String(/** @type {CustomEvent} */ (event).detail);
  };
  addEventListener("hermes-timers-answer", hear);
  dispatchEvent(new CustomEvent("hermes-timers", { detail: what }));
  removeEventListener("hermes-timers-answer", hear);
  return answer;
}

function beginWatch() {
  noteMutations(changeObserver.takeRecords());
  Object.assign(watch, { number: watch.number + 1, open: true, stirred: false, changed: false, scrolled: false });
  askTimers("begin");
}

function hasChanged() {
  return watch.changed;
}

function endWatch() {
  disarm(); // an action that was cut short must not swallow the user's clicks
  endTyping();
  watch.open = false;
  askTimers("end");
}

/**
 * What the document is doing.
 * @param {boolean} overFrame watch it for one frame, and not since the last pulse
 */
async function pulse(overFrame) {
  observeChanges(document);
  const fresh = watch.stirred;
  // A timer that fires during the frame may have set off more than can be seen yet.
  const due = askTimers("ask") === "soon";
  if (overFrame) {
    watch.stirred = false;
    await nextFrame();
  }
  const now = performance.now();
  const timers = askTimers("ask");
  const stirred = watch.stirred;
  const animated = animatedElements().filter((element) => noteChange(element, now)).length > 0;
  watch.stirred = false;
  return {
    busy: stirred || animated || due || timers === "soon" || document.readyState === "loading",
    fresh: fresh || stirred || animated,
    changed: watch.changed,
    scrolled: watch.scrolled,
    later: timers === "later",
  };
}

/** Resolves a frame after the document next changes, or soon anyway, since a change in a frame is not seen here. */
async function nextChange() {
  await new Promise((resolve) => {
    const observer = new MutationObserver(resolve);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    setTimeout(() => resolve(observer.disconnect()), 250);
  });
  await nextFrame();
}
