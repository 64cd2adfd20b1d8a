// The window's part in a tour of the previewed page: it keeps the pane in view for as long as the tour runs.
import { flushSync } from "react-dom";
import { markPlace, showPane } from "../../app/layout";
import { Tours, type tour } from "../../backend";
import { currentId } from "../../conversation/current";
import { focusPage, pageHasFocus } from "../../preview/Keyboard";
import { waitFor } from "./stage/find";
import { isTaken, isWriting } from "./stage/keys";

interface Visit {
  chat: string;
  /** The number of the latest command, whose end is the tour's. */
  commands: number;
  leave(): void;
}

let visit: Visit | undefined;

/** The page may still show a tip. */
let tipped = false;

export const touringPreview = () => !!visit;
export const bubbleInPreview = () => !!visit || tipped;

function begin(): Visit {
  const [goBack, focused, keys] = [markPlace(), document.activeElement, new AbortController()];
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape" || isTaken(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    void stopPreviewTour();
  }
  addEventListener("keydown", onKeyDown, { capture: true, signal: keys.signal });
  return {
    chat: currentId(),
    commands: 0,
    leave() {
      visit = undefined;
      keys.abort();
      const lent = pageHasFocus();
      if (this.chat === currentId()) flushSync(goBack);
      if (lent && focused instanceof HTMLElement) focused.focus();
    },
  };
}

export async function stopPreviewTour() {
  const chat = visit?.chat ?? currentId();
  visit?.leave();
  tipped = false;
  return Tours.InPage(chat, { action: "stop" });
}

/** Brings the pane into view, and waits for it to give the page its size. */
async function reveal() {
  showPane("preview");
  await waitFor('[data-pane="preview"] section', new AbortController().signal);
}

export async function performInPreview(command: tour.Command): Promise<tour.Outcome> {
  const { action } = command;
  if (action === "stop") return stopPreviewTour();
  if (action === "targets") return Tours.InPage(currentId(), command);
  if (action === "tip") {
    visit?.leave();
    tipped = true;
    await reveal();
    return Tours.InPage(currentId(), command);
  }
  visit ??= begin();
  const mine = visit;
  const number = ++mine.commands;
  const leave = () => visit === mine && mine.commands === number && mine.leave();
  try {
    await reveal();
    if (visit !== mine) return { done: true, note: "The user ended it meanwhile." };
    const outcome = await Tours.InPage(mine.chat, command);
    if (action === "start" && outcome.activeStep !== undefined && visit === mine && !isWriting()) focusPage();
    return outcome;
  } finally {
    // It answers at once if the command left no tour, and otherwise when the user ends it or the page is left.
    if (visit === mine) Tours.InPage(mine.chat, { action: "wait" }).then(leave, leave);
  }
}
