import type { Action } from "../app/action";
import { prefer, preference } from "../app/preferences";

export const keys = { open: "Ctrl+Shift+`", toChat: "Mod+Shift+L" };

/** The preference that has xterm.js keep a copy of the screen for screen readers, which slows it. */
export const screenReader = "terminal screen reader";

const tabs = () => import("./tabs");

export const terminalActions: Action[] = [
  { menu: "File", label: "New terminal", keys: keys.open, run: async () => (await tabs()).openShell() },
  {
    menu: "Chat",
    label: "Add the terminal's selection to the chat",
    keys: keys.toChat,
    run: async () => (await tabs()).selectionToChat(),
  },
  {
    menu: "View",
    label: "Turn the terminal's screen reader mode on or off",
    run: () => prefer(screenReader, !preference(screenReader, false)),
  },
];
