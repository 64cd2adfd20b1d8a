import { create } from "zustand";
import { focusPane } from "../app/layout";
import { toggleOverlay } from "../app/overlay";
import { navigate } from "../app/route";
import { Agent, type chat, host } from "../backend";
import { currentId, openChat } from "../conversation/current";
import { attempt, clearNote, showNote } from "../conversation/note";
import { draftOf, editDraft, emptyDraft, fromInput, restoreDraft, toInput } from "./drafts";

export const usePickerOpen = create(() => false);

let previous: Promise<unknown> = Promise.resolve();

/** Calls run side by side in the engine, so each waits here for the one before it. */
function inOrder(id: string, input: chat.Input) {
  const result = previous.then(() => Agent.Submit(id, input));
  previous = result.catch(() => {});
  return result;
}

async function submit(id: string, input: chat.Input, show: boolean) {
  clearNote();
  const { text, rows, diff, context, open, page, compose, copy, ...pick } = await inOrder(id, input);
  if (copy) await host.copy(copy);
  if (compose) restoreDraft(id, fromInput(compose));
  if (id !== currentId()) return;
  if (open) openChat(open);
  if (page) navigate(page);
  if (pick.pickModel) usePickerOpen.setState(true);
  else if (pick.pickChat || pick.pickCommand) toggleOverlay("palette");
  // An empty answer leaves alone any news that has overtaken it.
  else if (show && (text || rows || context)) showNote({ text, rows, diff, context });
}

/** By chat, the draft that a command has been put above. It is not that command's argument. */
const below = new Map<string, string>();

/** Types a command for the user to finish, on a line above whatever they were writing. */
export async function beginCommand(id: string, name: string) {
  const text = `/${name} `;
  below.set(id, draftOf(id).text);
  restoreDraft(id, { text, attachments: [] });
  await focusPane("chat");
  const field = document.activeElement;
  if (field instanceof HTMLTextAreaElement && field.value.startsWith(`${text}\n`))
    field.setSelectionRange(text.length, text.length);
}

/** Sends a chat's draft, or the given text in its place. If that fails, the draft comes back. */
export async function sendDraft(id: string, text = draftOf(id).text) {
  const rest = below.get(id);
  below.delete(id);
  if (rest && text.startsWith("/") && text.endsWith(`\n${rest}`)) {
    editDraft(id, { text: rest });
    await runCommand(text.slice(0, -rest.length).trim(), { show: true });
    return;
  }
  const draft = { ...draftOf(id), text };
  if (!text.trim() && draft.attachments.length === 0) return;
  // Attachments wait for a message, unless the command carries one.
  const keep = /^\s*\/[\w-]+(\s|$)/.test(text) && !/^\s*\/(q|steer)/i.test(text);
  const sent = keep ? { ...draft, attachments: [] } : draft;
  editDraft(id, keep ? { text: "" } : emptyDraft);
  if (!(await attempt(submit(id, toInput(sent), true)))) restoreDraft(id, sent);
}

/** Runs a slash command for a control. The control shows the outcome, so the command's answer is left out unless asked for. */
export const runCommand = (text: string, { show = false } = {}) => attempt(submit(currentId(), { text }, show));
