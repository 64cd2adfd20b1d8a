import type { Action } from "../app/action";

export const filesActions: Action[] = [];
