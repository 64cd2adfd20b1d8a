import type { Requests } from "../../app/desk";

export const tourRequests: Requests = {};
