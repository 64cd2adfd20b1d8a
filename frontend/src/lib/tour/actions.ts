import { startTour } from "@/lib/tour";

export const startWelcomeTour = async () => startTour((await import("./catalogue")).welcome);
