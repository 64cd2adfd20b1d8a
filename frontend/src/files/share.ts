// Hands a file to the other parts of the window.
import { showPane } from "../app/layout";
import { Preview } from "../backend";
import { draftOf, editDraft } from "../composer/drafts";
import { focusComposer } from "../composer/focus";
import { mentionOf } from "../composer/mention";
import { currentId, useCurrent } from "../conversation/current";
import { attempt } from "../conversation/note";

/** The lines that are selected in each open file, written as they end a mention. */
export const selectedLines = new Map<string, string>();

/** Adds a path to the sentence that the user is writing. */
export function mention(path: string, { folder = false, lines = "" } = {}) {
  const before = draftOf(currentId()).text.replace(/\S$/, "$& ");
  const dir = useCurrent.getState().state?.chat.dir ?? "";
  editDraft(currentId(), { text: `${before}${mentionOf(path, dir, folder)}${lines} ` });
  focusComposer();
}

export async function preview(path: string) {
  if (await attempt(Preview.Open(currentId(), path))) showPane("preview");
}
