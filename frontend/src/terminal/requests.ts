import type { Requests } from "../app/desk";

export const terminalRequests: Requests = {};
