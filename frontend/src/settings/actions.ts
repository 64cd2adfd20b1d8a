import type { Action } from "../app/action";

export const settingsActions: Action[] = [];
