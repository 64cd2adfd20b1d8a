import { driver, type Popover } from "driver.js";
import type { tour } from "../../../backend";
import { type Scrolls, showBubble } from "./bubble";
import { waitFor } from "./find";
import { hasOwnArrows, isTaken, isWriting } from "./keys";

/** A surface that has more than one place to be. */
export interface Places {
  /** Returns a function that comes back to the present one. */
  mark(): () => void;
  go(step: tour.Step): void;
}

const moves = (step: tour.Step) => !!(step.navigate || step.pane);

/** One tour, from its first bubble until it ends and puts back the place, the scrolling and the focus. */
export class Tour {
  private life = new AbortController();
  /** Is aborted when the tour has ended. */
  ended = this.life.signal;
  private entering?: AbortController;
  /** It is empty while the agent shows one step at a time. */
  private steps: tour.Step[] = [];
  private index = 0;
  private scrolls: Scrolls = new Map();
  private focused = document.activeElement;
  private goHome: () => void;
  private driver = driver({
    animate: false,
    // Its own keys act when let go, by when Escape has done something else.
    allowKeyboardControl: false,
    focus: "none",
    overlayClickBehavior: () => this.stop(),
    overlayOpacity: 0.55,
    stagePadding: 4,
    stageRadius: 10,
    popoverClass: "hermes-bubble",
  });

  constructor(private places: Places) {
    this.goHome = places.mark();
    addEventListener("keydown", (event) => this.onKeyDown(event), { capture: true, signal: this.ended });
  }

  /** Puts up one step, with nothing to page through. The focus stays, as the user may be writing. */
  async show(step: tour.Step, strict = false): Promise<tour.Outcome> {
    const unmatched = await this.reach([step], strict ? [step] : [], false);
    if (unmatched) return unmatched;
    this.steps = [];
    this.draw(step, { showButtons: ["close"] });
    return {};
  }

  async start(steps: tour.Step[], index = 0, strict = false): Promise<tour.Outcome> {
    // Those that come after the next move cannot be looked for yet.
    const beyond = steps.findIndex((step, i) => i > index && moves(step));
    const here = steps.slice(index, beyond < 0 ? undefined : beyond);
    return this.enter(steps, index, strict ? here : []);
  }

  async move(by: 1 | -1): Promise<tour.Outcome> {
    if (this.steps.length === 0) throw new Error("there are no steps to page through; use show again, or start");
    const index = Math.max(this.index + by, 0);
    return index < this.steps.length ? this.enter(this.steps, index, []) : this.stop();
  }

  stop(): tour.Outcome {
    if (this.ended.aborted) return { done: true };
    this.life.abort();
    this.entering?.abort();
    this.driver.destroy();
    this.goHome();
    for (const [element, place] of this.scrolls) element.scrollTo({ ...place, behavior: "instant" });
    if (this.focused instanceof HTMLElement) this.focused.focus({ preventScroll: true });
    return { done: true };
  }

  private async enter(steps: tour.Step[], index: number, required: tour.Step[]): Promise<tour.Outcome> {
    const step = steps[index];
    if (!step) throw new Error(`there is no step ${index}`);
    // The way to a step is all the moves up to it, so going back starts from home.
    const onward = steps === this.steps && index > this.index;
    const way = onward ? [step] : steps.slice(0, index + 1);
    const unmatched = await this.reach(way, required, !onward);
    if (unmatched) return unmatched;
    this.steps = steps;
    this.index = index;
    this.draw(step, {
      showButtons: index > 0 ? ["previous", "next", "close"] : ["next", "close"],
      showProgress: true,
      progressText: `${index + 1} of ${steps.length}`,
      prevBtnText: "Back",
      nextBtnText: index + 1 < steps.length ? "Next" : "Done",
      onNextClick: () => this.page(1),
      onPrevClick: () => this.page(-1),
    });
    if (!isWriting()) this.driver.getState("popover").nextButton.focus();
    const centred = step.selector && this.driver.getActiveStep()?.element === undefined;
    const note = centred ? `Nothing visible matches ${step.selector}, so the step is centred.` : undefined;
    return { activeStep: index, steps: steps.length, note };
  }

  /** Goes the way to its last step and waits for elements. It returns an outcome only if that step is not to be drawn. */
  private async reach(way: tour.Step[], required: tour.Step[], fromHome: boolean): Promise<tour.Outcome | undefined> {
    this.entering?.abort();
    const entering = new AbortController();
    this.entering = entering;
    const goBack = this.places.mark();
    const giveUp = () => (this.driver.isActive() ? goBack() : this.stop());
    const missing = async ({ selector }: tour.Step) =>
      selector && !(await waitFor(selector, entering.signal)) ? selector : undefined;
    try {
      if (fromHome) this.goHome();
      for (const step of way) this.places.go(step);
      const results = await Promise.all((required.length > 0 ? required : way.slice(-1)).map(missing));
      if (entering.signal.aborted)
        return { done: this.ended.aborted, note: "The user ended it or moved on meanwhile." };
      const unmatched = required.length > 0 ? results.filter((selector) => selector !== undefined) : [];
      if (unmatched.length === 0) return undefined;
      giveUp();
      return { unmatched };
    } catch (error) {
      giveUp();
      throw error;
    } finally {
      if (this.entering === entering) this.entering = undefined;
    }
  }

  private draw(step: tour.Step, popover: Popover) {
    const closing = { closeBtnLabel: "End the tour", onCloseClick: () => this.stop() };
    showBubble(this.driver, step, { ...closing, ...popover }, this.scrolls);
  }

  /** Moves for the user, who has to see one step before leaving it. */
  private page(by: 1 | -1) {
    if (!this.entering) this.move(by).catch(() => this.stop());
  }

  private onKeyDown(event: KeyboardEvent) {
    if (isTaken(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    const paging = this.steps.length > 0 && !hasOwnArrows(event.target);
    if (event.key === "Escape") this.stop();
    else if (paging && event.key === "ArrowRight") this.page(1);
    else if (paging && event.key === "ArrowLeft") this.page(-1);
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
