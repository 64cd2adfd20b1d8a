import type { Action } from "../app/action";

export const reviewActions: Action[] = [];
