// Tours for any feature to give. Importing this costs nothing: the rest loads with the first tour.
import type { tour } from "../../backend";

export type TourStep = tour.Step;
export type Surface = "app" | "preview";

export const runCommand = async (command: tour.Command, surface: Surface) =>
  (await import("./window")).run(command, surface);

/** Hands the user steps to page through. A step whose element does not come is shown in the middle. */
export const startTour = (steps: TourStep[], surface: Surface = "app") =>
  runCommand({ action: "start", steps }, surface);

/** Shows one step, until the next call or stopTour. */
export const showTourStep = (step: TourStep, surface: Surface = "app") =>
  runCommand({ action: "show", steps: [step] }, surface);

/** Ends the tour, on whichever surface, and goes back to where it began. */
export const stopTour = () => runCommand({ action: "stop" }, "app");
