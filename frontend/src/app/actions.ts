import { useEffect } from "react";
import { newChat } from "../conversation/current";
import { chooseFolder } from "../conversation/FolderDialog";
import { filesActions } from "../files/actions";
import { tourActions } from "../lib/tour/actions";
import { reviewActions } from "../review/actions";
import { settingsActions } from "../settings/actions";
import { terminalActions } from "../terminal/actions";
import { pressed } from "../ui/keys";
import type { Action } from "./action";
import { togglePane } from "./layout";
import { navigate } from "./route";

/** Every action, in the order of the menus. */
export const actions: Action[] = [
  { menu: "File", label: "New chat", keys: "Mod+N", run: () => newChat() },
  { menu: "File", label: "Open a folder", keys: "Mod+O", run: chooseFolder },
  { menu: "File", label: "Settings", keys: "Mod+,", run: () => navigate("/settings") },
  { menu: "View", label: "Show or hide the chat list", keys: "Mod+B", run: () => togglePane("sessions") },
  { menu: "View", label: "Show or hide the preview", keys: "Mod+J", run: () => togglePane("preview") },
  { menu: "View", label: "Show or hide the files", keys: "Mod+E", run: () => togglePane("files") },
  { menu: "View", label: "Show or hide the review", keys: "Mod+G", run: () => togglePane("review") },
  { menu: "View", label: "Show or hide the terminal", keys: "Ctrl+`", run: () => togglePane("terminal") },
  ...filesActions,
  ...reviewActions,
  ...terminalActions,
  ...settingsActions,
  ...tourActions,
];

/** Runs actions on their keys, unless whatever has the focus has used the key itself. */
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
}
