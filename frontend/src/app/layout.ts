// Which panes are showing. All but the preview, which belongs to its chat, are remembered.
import { create } from "zustand";
import { focusComposer } from "../composer/focus";
import { setOpen, usePane } from "../preview/pane";
import { prefer, preference, usePreference } from "./preferences";
import { navigate, useRoute } from "./route";

export const panes = ["chat", "sessions", "preview", "files", "review", "terminal"] as const;
export type Pane = (typeof panes)[number];

/** The pane beside the chat, if any. */
export type Side = "" | "preview" | "files" | "review";

const side = () => (usePane.getState().open ? "preview" : preference<Side>("side", ""));

export function useSide(): Side {
  const preview = usePane((s) => s.open);
  const other = usePreference<Side>("side", "");
  return preview ? "preview" : other;
}

export const useTerminalShown = () => usePreference("terminal", false);

/** Whether the window lacks room for the chat list, the chat and a pane. The list then gives way to the pane. */
const useNarrow = create<boolean>((set) => {
  const narrow = matchMedia("(width < 810px)");
  narrow.addEventListener("change", () => set(narrow.matches));
  return narrow.matches;
});

const crowded = () => useNarrow.getState() && (side() !== "" || preference("terminal", false));

export function useSidebarShown() {
  const [wanted, narrow, side, terminal] = [usePreference("sidebar", true), useNarrow(), useSide(), useTerminalShown()];
  return wanted && !(narrow && (side !== "" || terminal));
}

export function isShown(pane: Pane): boolean {
  if (pane === "sessions") return preference("sidebar", true) && !crowded();
  if (useRoute.getState() !== "/") return false;
  return pane === "chat" || (pane === "terminal" ? preference("terminal", false) : side() === pane);
}

function setSide(to: Side) {
  if (usePane.getState().open !== (to === "preview")) setOpen(to === "preview");
  if (to !== "preview") prefer("side", to);
}

/** Brings a pane into view, and leaves the focus where it is. */
export function showPane(pane: Pane) {
  if (pane === "sessions") {
    if (crowded()) {
      setSide("");
      prefer("terminal", false);
    }
    return prefer("sidebar", true);
  }
  navigate("/");
  if (pane === "terminal") prefer("terminal", true);
  else if (pane !== "chat") setSide(pane);
}

export function hidePane(pane: Pane) {
  if (elementOf(pane)?.contains(document.activeElement)) focusComposer();
  if (pane === "sessions") prefer("sidebar", false);
  else if (pane === "terminal") prefer("terminal", false);
  else if (side() === pane) setSide("");
}

const elementOf = (pane: Pane) => document.querySelector<HTMLElement>(`[data-pane="${pane}"]`);

/** Shows a pane and gives the keyboard to what it marks data-autofocus, waiting a while for a pane that is still loading. */
export async function focusPane(pane: Pane) {
  showPane(pane);
  const before = document.activeElement;
  for (let tries = 0; tries < 100; tries++) {
    await new Promise((resolve) => setTimeout(resolve, tries && 30));
    const userMovedOn = document.activeElement !== before && document.activeElement !== document.body;
    if (userMovedOn || !isShown(pane)) return;
    for (const target of elementOf(pane)?.querySelectorAll<HTMLElement>("[data-autofocus]") ?? []) {
      target.focus();
      if (document.activeElement === target) return;
    }
  }
}

export function togglePane(pane: Pane) {
  if (isShown(pane)) hidePane(pane);
  else void focusPane(pane);
}

/** Notes the route and the panes, and returns a function that puts them back. */
export function markPlace() {
  const [route, preview] = [useRoute.getState(), usePane.getState().open];
  const kept = ["side", "terminal", "sidebar"].map((key) => [key, preference(key, undefined)] as const);
  return () => {
    navigate(route);
    if (usePane.getState().open !== preview) setOpen(preview);
    for (const [key, value] of kept) prefer(key, value);
  };
}
