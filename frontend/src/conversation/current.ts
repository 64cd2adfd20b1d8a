// The chat that is on screen. The others run on in the engine, and are not watched.

import { create } from "zustand";
import { prefer, preference } from "../app/preferences";
import { navigate } from "../app/route";
import { type chat, Sessions, watch } from "../backend";
import { loadDraft, moveDraft } from "../composer/drafts";
import { focusComposer } from "../composer/focus";
import { sentence } from "../ui/format";
import { apply } from "./apply";
import { attempt, clearNote, showNote } from "./note";

interface Current {
  id: string;
  /** Undefined until it has loaded. */
  state?: chat.State;
  error?: string;
}

export const useCurrent = create<Current>(() => ({ id: "" }));

/** What components see of a chat that has not loaded. */
const blank = { chat: {}, messages: [], activity: { status: "idle" }, draft: {} } as unknown as chat.State;

/** Selects from the open chat's state. */
export const useChat = <T>(select: (state: chat.State) => T) => useCurrent((s) => select(s.state ?? blank));

export const currentId = () => useCurrent.getState().id;

let unwatch = () => {};
let begun = false;

/** The latest chat in which nothing has been sent. It is not listed, so the next new chat takes over its draft. */
const unsent = () => preference("unsent", "");

export function openChat(id: string, onFailure?: () => void) {
  navigate("/");
  if (id === currentId() && !useCurrent.getState().error) return focusComposer();
  unwatch();
  clearNote();
  loadDraft(id);
  sessionStorage.setItem("chat", id);
  useCurrent.setState({ id, state: undefined, error: undefined });
  unwatch = watch(id, {
    events(events, news) {
      const state = events.reduce(apply, useCurrent.getState().state ?? blank);
      if (state.messages.length === 0 && !state.before && !state.chat.title) prefer("unsent", id);
      else if (unsent() === id) prefer("unsent", undefined);
      useCurrent.setState({ state });
      if (news.length > 0) showNote({ text: news.join("\n") });
      if (events.some((event) => event.dropFrom) && state.messages.length < page / 5) void loadEarlier();
    },
    failed(reason) {
      // Until something is sent, a chat is only in the engine's memory, and a restart of that forgets it.
      const dir = id === unsent() && useCurrent.getState().state?.chat.dir;
      const show = () => useCurrent.setState({ state: undefined, error: sentence(reason) });
      if (dir) startChat(dir).catch(show);
      else (onFailure ?? show)();
    },
  });
}

const page = 100;

/** Adds messages from before the first that is loaded, if there are any. */
export async function loadEarlier(count = page) {
  const { id, state } = useCurrent.getState();
  if (!state?.before) return;
  const first = state.messages[0]?.id ?? 0;
  await attempt(
    Sessions.Earlier(id, first, count).then(({ messages, before }) => {
      const now = useCurrent.getState();
      // Another load, a rewind or a change of chat may have come first.
      if (now.id !== id || !now.state?.before || (now.state.messages[0]?.id ?? 0) !== first) return;
      useCurrent.setState({ state: { ...now.state, before, messages: [...messages, ...now.state.messages] } });
    }),
  );
}

export function closeChat() {
  begun = false;
  unwatch();
  sessionStorage.removeItem("chat");
  useCurrent.setState({ id: "", state: undefined, error: undefined });
}

/** Starts a chat in a folder: by default the open chat's, or else the one that Hermes was started in. */
export async function startChat(dir = useCurrent.getState().state?.chat.dir ?? "") {
  openNew(await Sessions.New(dir));
}

/** Opens a chat that has just been made. */
export function openNew(id: string) {
  if (unsent()) moveDraft(unsent(), id);
  prefer("unsent", id);
  openChat(id);
}

/** As startChat, but a failure is shown, and a folder that has gone gives way to the starting one. */
export const newChat = (dir?: string) => attempt(dir ? startChat(dir) : startChat().catch(() => startChat("")));

/** Moves on to a new chat if the given one, now deleted, is open. */
export async function leaveChat(id: string) {
  if (id === currentId()) await newChat();
}

/** Opens a new chat at launch, and the same one after a reload if Hermes still has it. */
export function openFirstChat() {
  if (begun) return;
  begun = true;
  const before = sessionStorage.getItem("chat");
  if (!before) return void newChat();
  openChat(before, () => {
    prefer("unsent", before);
    void newChat();
  });
}
