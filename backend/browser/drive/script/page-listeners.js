// Runs in the page's own world, and notes which elements it gives a listener for clicks. DOMDebugger.getEventListeners
// could tell without this, but it costs a search of the whole page each time, and crashes Chromium 156 on some.

(() => {
  const types = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
  /** @type {WeakSet<Element>} */
  const noted = new WeakSet();
  /** @type {WeakRef<Element>[]} */
  let untold = [];

  /** @param {unknown} target */
  function note(target) {
    if (!(target instanceof Element) || noted.has(target)) return;
    noted.add(target);
    if (untold.push(new WeakRef(target)) % 10_000 === 0) untold = untold.filter((ref) => ref.deref());
  }

  // An event is the one way to hand an element to another world.
  addEventListener("hermes-listeners", () => {
    untold = untold.filter((ref) => {
      const element = ref.deref();
      if (element?.isConnected) element.dispatchEvent(new Event("hermes-listener", { composed: true }));
      return element && !element.isConnected;
    });
  });

  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(native, target, args) {
      if (types.has(args[0])) note(target);
      return Reflect.apply(native, target, args);
    },
  });
  for (const { prototype } of [HTMLElement, SVGElement]) {
    for (const type of types) {
      const property = Object.getOwnPropertyDescriptor(prototype, `on${type}`);
      if (!property?.set) continue;
      const set = new Proxy(property.set, {
        apply(native, target, args) {
          if (args[0]) note(target);
          return Reflect.apply(native, target, args);
        },
      });
      Object.defineProperty(prototype, `on${type}`, { ...property, set });
    }
  }
})();
