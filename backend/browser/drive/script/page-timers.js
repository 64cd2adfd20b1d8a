// Runs in the page's own world, since timers cannot be seen from any other. It knows which of them an action has set,
// so that a result which comes after a delay is waited for and a clock is not.

(() => {
  /**
   * @typedef {object} Habit the timers with one callback and delay
   * @property {number} watch the watch in which one was last set
   * @property {number} since when the first was set in that watch
   * @property {number} unprompted how many in a row were set with no action to explain them
   * @property {number} last when the last of those was
   */

  /** @type {Map<string, Habit>} */
  const habits = new Map();
  /**
   * The timers of this watch that have yet to fire, each with the time until which it is worth waiting for.
   * @type {Map<string, number>}
   */
  const pending = new Map();
  const now = performance.now.bind(performance);
  const sourceOf = Function.prototype.call.bind(Function.prototype.toString);
  // A loading page sets many timers that nobody waits for, so it gets less patience than a click.
  let watch = { number: 0, until: 15_000, longest: 1000, repeatsFor: 300 };
  let inBackground = false;

  /**
   * Until when a new timer is worth waiting for, or undefined if it is not the action's doing.
   * @param {Function} callback
   * @param {number} delay
   * @param {boolean} repeats
   */
  function patienceFor(callback, delay, repeats) {
    const time = now();
    const key = `${delay} ${sourceOf(callback).slice(0, 200)}`;
    const habit = habits.get(key) ?? { watch: -1, since: time, unprompted: 0, last: -Infinity };
    if (habits.size > 500) habits.clear();
    habits.set(key, habit);
    const direct = window.event instanceof UIEvent && window.event.isTrusted;
    const first = direct || habit.watch !== watch.number;
    if (first) Object.assign(habit, { watch: watch.number, since: time });
    const recent = time - habit.last < 2 * delay + 2000;
    if (time < watch.until && (direct || !(inBackground || (recent && habit.unprompted >= 2)))) {
      const end = habit.since + watch.repeatsFor;
      if (first && !repeats) return delay <= watch.longest ? Infinity : 0;
      if (time + delay <= end) return repeats ? end : Infinity;
      if (first) return 0;
    }
    if (!direct) Object.assign(habit, { unprompted: recent ? habit.unprompted + 1 : 1, last: time });
    return undefined;
  }

  /**
   * @param {"setTimeout" | "setInterval" | "requestAnimationFrame"} set
   * @param {"clearTimeout" | "clearInterval" | "cancelAnimationFrame"} clear
   */
  function track(set, clear) {
    const repeats = set === "setInterval";
    const prefix = set === "requestAnimationFrame" ? "frame " : "timer ";
    /** @type {ProxyHandler<Function>} */
    const setting = {
      apply(native, self, [callback, ...rest]) {
        if (typeof callback !== "function") return Reflect.apply(native, self, [callback, ...rest]);
        const patience = patienceFor(callback, Number(rest[0]) || 0, repeats);
        /** @this {unknown} @param {unknown[]} args */
        function fire(...args) {
          inBackground = !pending.has(prefix + id);
          if (!repeats) pending.delete(prefix + id);
          try {
            return Reflect.apply(callback, this, args);
          } finally {
            inBackground = false;
          }
        }
        const id = Reflect.apply(native, self, [fire, ...rest]);
        if (patience !== undefined) pending.set(prefix + id, patience);
        return id;
      },
    };
    /** @type {ProxyHandler<Function>} */
    const clearing = {
      apply(native, self, args) {
        pending.delete(prefix + args[0]);
        return Reflect.apply(native, self, args);
      },
    };
    Object.assign(window, { [set]: new Proxy(window[set], setting), [clear]: new Proxy(window[clear], clearing) });
  }

  track("setTimeout", "clearTimeout");
  track("setInterval", "clearInterval");
  track("requestAnimationFrame", "cancelAnimationFrame");

  addEventListener("hermes-timers", (event) => {
    const what = /** @type {CustomEvent} */ (event).detail;
    if (what === "ask") {
      const detail = [...pending.values()].some((until) => until > now()) ? "soon" : pending.size > 0 ? "later" : "";
      dispatchEvent(new CustomEvent("hermes-timers-answer", { detail }));
      return;
    }
    pending.clear();
    watch = { number: watch.number + 1, until: what === "begin" ? now() + 60_000 : 0, longest: 2000, repeatsFor: 1000 };
  });
})();
