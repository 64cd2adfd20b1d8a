// When the window shows a tip of its own. One timer waits for the next moment at which that could be; nothing polls.
import { prefer, preference, usePreference } from "../../app/preferences";
import { useCurrent } from "../../conversation/current";

const minute = 60_000;
/** From launch to the first tip. */
const settling = 5 * minute;
/** From any tip, the agent's too, to the next. */
const cooldown = 6 * 60 * minute;
/** For so long the user must have done nothing. */
const stillness = minute / 2;

const none: string[] = [];

export const startCooldown = () => prefer("tip time", Date.now());
export const useRetiredTips = () => usePreference("tips retired", none);
export const bringTipsBack = () => prefer("tips retired", undefined);

const retire = (id: string) => prefer("tips retired", [...preference("tips retired", none), id]);

/** Whether the user is here, and neither they nor the agent are in the middle of something. */
function isCalm() {
  const { state } = useCurrent.getState();
  if (document.hidden || !document.hasFocus() || state?.activity.status !== "idle") return false;
  const draft = document.querySelector<HTMLTextAreaElement>('[data-tour="composer"] textarea')?.value;
  return !draft && !document.querySelector("[role=dialog]:not(.hermes-tip), [role=menu]");
}

/** Shows the next tip in the catalogue that is not retired and has its element on screen. */
async function showNext() {
  const [{ tips }, { find }] = await Promise.all([import("./catalogue"), import("./stage/find")]);
  const first = tips.findIndex(({ id }) => id === preference("tip last", "")) + 1;
  const retired = preference("tips retired", none);
  const tip = [...tips.slice(first), ...tips.slice(0, first)].find((t) => !retired.includes(t.id) && find(t.selector));
  if (!tip) return;
  const { showTip, touring } = await import("./window");
  if (touring() || !isCalm()) return;
  // It counts from now, since it can be dismissed while it is still appearing.
  prefer("tip last", tip.id);
  startCooldown();
  await showTip(tip, () => retire(tip.id));
}

/** Shows tips until the function that it returns is called. */
export function rotateTips() {
  const settled = Date.now() + settling;
  // A clock that has been put back must not silence them until it catches up.
  if (preference("tip time", 0) > Date.now()) startCooldown();
  const untilDue = () => Math.max(settled, preference("tip time", 0) + cooldown) - Date.now();

  let timer: number | undefined;
  function wait() {
    clearTimeout(timer);
    timer = setTimeout(onStill, Math.max(untilDue(), stillness));
  }
  // If this is no moment for a tip, whatever changes that starts the wait again.
  function onStill() {
    if (untilDue() > 0) wait();
    else if (isCalm()) void showNext();
  }

  const listening = new AbortController();
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel", "focus"]) {
    addEventListener(type, wait, { capture: true, passive: true, signal: listening.signal });
  }
  const unsubscribe = useCurrent.subscribe((now, before) => {
    if (now.state?.activity.status !== before.state?.activity.status) wait();
  });
  wait();
  return () => {
    clearTimeout(timer);
    listening.abort();
    unsubscribe();
  };
}
