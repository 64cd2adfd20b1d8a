import type { Action } from "../app/action";
import { isShown } from "../app/layout";
import { Files } from "../backend";
import { currentId } from "../conversation/current";
import { attempt } from "../conversation/note";

const buffers = () => import("./buffers");

/** Opens a file in the files pane, which takes the focus. The path may be relative to the chat's folder; lines count from 1. */
export const openFile = (path: string, line?: number) =>
  attempt(Files.Locate(currentId(), path).then(async (whole) => (await buffers()).open(whole, line)));

export const filesActions: Action[] = [
  { menu: "File", label: "Go to a file", keys: "Mod+P", run: async () => (await import("./focus")).focusOn("finder") },
  {
    menu: "File",
    label: "Save the file",
    keys: "Mod+S",
    run: async () => isShown("files") && (await buffers()).saveActive(),
  },
];
