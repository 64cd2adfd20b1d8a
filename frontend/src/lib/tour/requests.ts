import type { Requests } from "../../app/desk";
import { focusPane, type Pane, panes, showPane } from "../../app/layout";
import type { tour } from "../../backend";
import { runCommand, type Surface, stopTour } from ".";
import { startCooldown } from "./tips";

/** Whether the next keys would belong where the focus is. Half a sentence must not end up in a shell. */
function isWriting() {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    return field.value !== "" || !!field.closest('[data-pane="terminal"], [data-pane="preview"]');
  }
  return field instanceof HTMLElement && field.isContentEditable;
}

export const tourRequests: Requests = {
  async tour({ command, surface }: { command: tour.Command; surface: Surface }) {
    const outcome = await runCommand(command, surface);
    if (command.action === "tip" && !outcome.unmatched) startCooldown();
    return outcome;
  },

  async focus_pane({ pane }: { pane: Pane }) {
    if (!panes.includes(pane)) throw new Error(`pane must be one of ${panes.join(", ")}`);
    await stopTour(); // whose end would otherwise undo this
    const writing = isWriting();
    if (writing) showPane(pane);
    else await focusPane(pane);
    if (document.activeElement?.closest(`[data-pane="${pane}"]`)) return {};
    return { note: `It is in view, but the keyboard stayed where it was${writing ? ", as the user is writing" : ""}.` };
  },
};
