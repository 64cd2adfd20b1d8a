import { callsNeedSocket, useOnline } from "../backend";
import { openFirstChat, useCurrent } from "../conversation/current";
import { loadSettings, useSettings } from "./settings";

/** The longest that the page stays blank, in milliseconds. */
const patience = 300;

const once = <S>(store: { subscribe(listener: (state: S) => void): () => void }, holds: (state: S) => unknown) =>
  new Promise<void>((resolve) => {
    const stop = store.subscribe((state) => {
      if (!holds(state)) return;
      stop();
      resolve();
    });
  });

async function gather() {
  if (callsNeedSocket()) await once(useOnline, Boolean);
  await loadSettings();
  if (!useSettings.getState().info?.ready) return;
  openFirstChat();
  await once(useCurrent, ({ state, error }) => state || error);
}

/** Waits for what the first screen shows, which is drawn much sooner at once than in stages. A failure shows once it is drawn. */
export function firstScreen() {
  const font = document.fonts.load('1em "Inter Variable"');
  return Promise.race([Promise.allSettled([gather(), font]), new Promise((resolve) => setTimeout(resolve, patience))]);
}
