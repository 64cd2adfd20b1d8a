// Runs the commands of tours and tips, on the window or in its preview. With driver.js, it loads when first wanted.
import { useRoute } from "../../app/route";
import type { tour } from "../../backend";
import { useCurrent } from "../../conversation/current";
import type { Surface } from ".";
import { elsewhere, located, places } from "./places";
import { bubbleInPreview, performInPreview, stopPreviewTour, touringPreview } from "./preview";
import { perform, runningTour } from "./stage/perform";
import { closeTip } from "./stage/tip";
import "./window.css";

export { showTip } from "./stage/tip";

export const touring = () => !!runningTour() || touringPreview();

export async function run(command: tour.Command, surface: Surface): Promise<tour.Outcome> {
  const { action, steps } = command;
  if (action === "targets") {
    if (surface === "preview") return performInPreview(command);
    const { note = "", ...found } = await perform(command, places);
    return { ...found, url: useRoute.getState(), note: `${note} ${await elsewhere()}`.trim() };
  }
  if (!steps) {
    // Paging and stopping mean the tour that is running, wherever that is.
    const inPreview = bubbleInPreview() || (surface === "preview" && !runningTour());
    return inPreview ? performInPreview(command) : perform(command, places);
  }
  if (surface === "preview") {
    await perform({ action: "stop" }, places);
    return performInPreview(command);
  }
  const checked = await located(steps);
  if (bubbleInPreview()) await stopPreviewTour();
  return perform({ ...command, steps: checked }, places);
}

// What the user does with a shortcut or a menu comes before any bubble.
useRoute.subscribe(closeTip);
useCurrent.subscribe(({ id }, before) => {
  if (id === before.id) return;
  closeTip();
  runningTour()?.stop();
  if (touringPreview()) void stopPreviewTour();
});
addEventListener("focusin", ({ target }) => {
  const dialog = (target as Element).closest?.("[role=dialog]");
  if (!dialog || dialog.closest(".driver-popover, [data-radix-popper-content-wrapper]")) return;
  closeTip();
  // Not while React is still putting the dialog up.
  queueMicrotask(() => runningTour()?.stop());
});
