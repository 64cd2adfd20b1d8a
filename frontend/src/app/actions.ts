import { useEffect } from "react";
import { host } from "../backend";
import { exportChat } from "../chats/export";
import { stepChat } from "../chats/list";
import { currentId, newChat, openChat } from "../conversation/current";
import { chooseFolder } from "../conversation/FolderDialog";
import { filesActions } from "../files/actions";
import { startWelcomeTour } from "../lib/tour/actions";
import { editProject } from "../projects/editing";
import { reviewActions } from "../review/actions";
import { terminalActions } from "../terminal/actions";
import { openFind } from "../transcript/find";
import { pressed } from "../ui/keys";
import type { Action } from "./action";
import { togglePane } from "./layout";
import menus from "./menus.json";
import { toggleOverlay } from "./overlay";
import { navigate } from "./route";

/** What each entry of menus.json does. That table also makes the native menus. */
const runs: Record<string, () => unknown> = {
  "New chat": () => newChat(),
  "Open a folder": chooseFolder,
  "New project": () => editProject(),
  Settings: () => navigate("/settings"),
  "Find in this chat": openFind,
  "Export as Markdown": () => exportChat(currentId(), "md"),
  "Export as JSON": () => exportChat(currentId(), "json"),
  "Next chat": () => stepChat(1),
  "Previous chat": () => stepChat(-1),
  "Search and commands": () => toggleOverlay("palette"),
  "Skills & memory": () => navigate("/memory"),
  Board: () => navigate("/board"),
  Insights: () => navigate("/insights"),
  Messaging: () => navigate("/messaging"),
  Automations: () => navigate("/automations"),
  Artifacts: () => navigate("/artifacts"),
  "Show or hide the chat list": () => togglePane("sessions"),
  "Show or hide the preview": () => togglePane("preview"),
  "Show or hide the files": () => togglePane("files"),
  "Show or hide the review": () => togglePane("review"),
  "Show or hide the terminal": () => togglePane("terminal"),
  "Keyboard shortcuts": () => toggleOverlay("shortcuts"),
  "Welcome tour": startWelcomeTour,
};

/** Every action, in the order of the menus. */
export const actions: Action[] = [
  ...menus.flatMap(({ name, actions }) =>
    actions.flatMap((entry) => {
      const run = runs[entry.label];
      return run ? [{ ...entry, menu: name, run }] : [];
    }),
  ),
  ...filesActions,
  ...reviewActions,
  ...terminalActions,
];

export const actionNamed = (label: string) => actions.find((action) => action.label === label);

/** Runs actions from the native menus, and on their keys, unless whatever has the focus has used the key itself. */
export function useShortcuts() {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const action = actions.find(({ keys }) => keys && pressed(event, keys));
      if (!action) return;
      event.preventDefault();
      void action.run();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  useEffect(() => host.on?.("action", (label) => actionNamed(label)?.run()), []);
  useEffect(() => host.on?.("folder", (dir) => host.remote || newChat(dir)), []);
  useEffect(() => host.on?.("chat", (id) => openChat(id)), []);
  useEffect(() => host.on?.("page", navigate), []);
}
