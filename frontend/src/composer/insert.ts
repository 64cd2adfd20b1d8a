import { showPane } from "../app/layout";
import { currentId } from "../conversation/current";
import { draftOf, editDraft } from "./drafts";
import { focusComposer } from "./focus";

/** Adds a paragraph to the open chat's draft, for the user to finish. */
export function addToComposer(text: string, { focus = true } = {}) {
  const before = draftOf(currentId()).text.trimEnd();
  editDraft(currentId(), { text: before ? `${before}\n\n${text}` : text });
  showPane("chat");
  if (focus) focusComposer();
}

/** Wraps text in a code fence that nothing in it can close. */
export function fenced(text: string, language = "") {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}\n`;
}
