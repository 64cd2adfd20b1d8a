import type { Requests } from "../../app/desk";
import { focusPane, type Pane, panes, showPane } from "../../app/layout";
import type { tour } from "../../backend";
import { runCommand, type Surface, stopTour } from ".";
import { isWriting } from "./stage/keys";
import { startCooldown } from "./tips";

export const tourRequests: Requests = {
  async tour({ command, surface }: { command: tour.Command; surface: Surface }) {
    const outcome = await runCommand(command, surface);
    if (command.action === "tip" && !outcome.unmatched) startCooldown();
    return outcome;
  },

  async focus_pane({ pane }: { pane: Pane }) {
    if (!panes.includes(pane)) throw new Error(`pane must be one of ${panes.join(", ")}`);
    await stopTour(); // whose end would otherwise undo this
    // What is typed into a previewed page cannot be seen from here.
    const writing = isWriting() || !!document.activeElement?.matches('[data-pane="preview"] textarea');
    if (writing) showPane(pane);
    else await focusPane(pane);
    if (document.activeElement?.closest(`[data-pane="${pane}"]`)) return {};
    return {
      note: `It is in view, but the keyboard stayed where it was${writing ? ", as the user may be writing" : ""}.`,
    };
  },
};
