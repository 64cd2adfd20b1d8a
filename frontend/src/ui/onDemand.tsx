import { type ComponentType, useEffect, useState } from "react";

/**
 * A component whose code is loaded when it is first shown, or on preload. React's own lazy holds
 * a component back for 300 ms, during which the keys that were meant for it go elsewhere.
 */
export function onDemand<P extends object>(load: () => Promise<{ default: ComponentType<P> }>) {
  let loaded: ComponentType<P> | undefined;
  async function preload() {
    loaded ??= (await load()).default;
  }
  // biome-ignore lint/correctness/noComponentHookFactories: like lazy, this is called once, as a module loads
  function Demanded(props: P) {
    const [View, setView] = useState(() => loaded);
    const [failure, setFailure] = useState<unknown>();
    useEffect(() => void (View || preload().then(() => setView(() => loaded), setFailure)), [View]);
    if (failure) throw failure;
    return View && <View {...props} />;
  }
  return Object.assign(Demanded, { preload });
}
