import { create } from "zustand";
import { toggleOverlay } from "../app/overlay";
import { type chat, type engine, Review } from "../backend";
import { draftOf, editDraft, emptyDraft, fromInput, restoreDraft } from "../composer/drafts";
import { currentId, openChat, useCurrent } from "../conversation/current";
import { showNote } from "../conversation/note";

/** The message that the dialog is about. */
export const useTarget = create(() => ({ chat: "", message: 0, text: "" }));

export function askToRewind({ id, text }: chat.Message) {
  useTarget.setState({ chat: currentId(), message: id, text });
  toggleOverlay("rewind");
}

export function rewindLatest() {
  const message = useCurrent.getState().state?.messages.findLast((m) => m.role === "user" && !m.kind);
  if (message) askToRewind(message);
  else showNote({ text: "There is no recent message of yours to rewind to." });
}

/** A message that was taken back goes to the composer, to be put another way. */
export async function rewind(chat: string, to: engine.Rewind) {
  const { text, prompt } = await Review.Rewind(chat, to);
  if (prompt) restoreDraft(chat, fromInput(prompt));
  showNote({ text });
}

export async function branch(chat: string, message: number) {
  const { id, prompt } = await Review.Branch(chat, message);
  openChat(id);
  restoreDraft(id, fromInput(prompt));
  showNote({ text: "This is the branch. Both chats work on the same files." });
}

/** Takes back the latest rewind or revert. */
export async function undo(chat: string) {
  const { text, prompt } = await Review.Undo(chat);
  if (prompt && draftOf(chat).text === prompt.text) editDraft(chat, emptyDraft);
  showNote({ text });
}
