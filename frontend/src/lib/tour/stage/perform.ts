// This folder runs both in the window and in previewed pages, so it imports nothing of the window's.
import type { tour } from "../../../backend";
import { find } from "./find";
import { listTargets } from "./targets";
import { closeTip, showTip } from "./tip";
import { type Places, Tour } from "./tour";

let latest: Tour | undefined;

export const runningTour = () => (latest?.ended.aborted ? undefined : latest);

/** Does what a command says, in this document. There is one bubble at a time, of a tour or of a tip. */
export async function perform(command: tour.Command, places: Places): Promise<tour.Outcome> {
  const { action, steps = [], index, strict } = command;
  const [step = {}] = steps;
  // A selector that is not valid fails now, and not when the user comes to it.
  for (const { selector } of steps) if (selector) find(selector);
  const running = runningTour();
  switch (action) {
    case "targets":
      return listTargets();
    case "show":
    case "start":
      closeTip();
      latest = running ?? new Tour(places);
      return action === "show" ? latest.show(step, strict) : latest.start(steps, index, strict);
    case "next":
    case "prev":
      if (!running) throw new Error("no tour is running; the user may have ended it");
      return running.move(action === "next" ? 1 : -1);
    case "stop":
      closeTip();
      return running?.stop() ?? { done: true };
    case "wait":
      if (running) await new Promise((resolve) => running.ended.addEventListener("abort", resolve));
      return { done: true };
    case "tip":
      running?.stop();
      return (await showTip(step)) ? {} : { unmatched: [step.selector ?? ""] };
  }
}
