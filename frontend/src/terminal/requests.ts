import type { Requests } from "../app/desk";
import type { Range } from "./read";

export const terminalRequests: Requests = {
  read_terminal: async (range: Range) => (await import("./read")).readTerminal(range),
};
