import type { Action } from "../app/action";
import { focusPane } from "../app/layout";
import { currentId } from "../conversation/current";
import { keep } from "../conversation/kept";
import { attempt } from "../conversation/note";
import { rewindLatest, undo } from "../rewind/rewind";
import type { Scope } from "./news";

export function showChanges(scope: Scope) {
  keep("review scope", scope);
  return focusPane("review");
}

export const reviewActions: Action[] = [
  { menu: "View", label: "Review the last turn", run: () => showChanges("turn") },
  { menu: "View", label: "Review all that this chat changed", run: () => showChanges("chat") },
  { menu: "View", label: "Review and commit the working tree", run: () => showChanges("tree") },
  { menu: "Chat", label: "Rewind to before your last message", run: rewindLatest },
  { menu: "Chat", label: "Undo the last rewind or revert", run: () => attempt(undo(currentId())) },
];
