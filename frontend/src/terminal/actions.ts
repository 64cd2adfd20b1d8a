import type { Action } from "../app/action";

export const terminalActions: Action[] = [];
