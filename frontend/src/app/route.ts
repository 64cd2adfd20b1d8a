import { create } from "zustand";

/** "/" for the chat, or a page in its place: "/artifacts", "/insights/<days>", "/memory", "/settings" or "/settings/<section>". */
export const useRoute = create(() => "/");

export const navigate = (path: string) => useRoute.setState(path);
