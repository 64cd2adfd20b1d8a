import type { Action } from "../../app/action";

export const tourActions: Action[] = [];
