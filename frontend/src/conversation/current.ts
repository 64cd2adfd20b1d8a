// The chat that is on screen. The others run on in the engine, and are not watched.

import { create } from "zustand";
import { navigate } from "../app/route";
import { type chat, Sessions, watch } from "../backend";
import { moveDraft } from "../composer/drafts";
import { focusComposer } from "../composer/focus";
import { sentence } from "../ui/format";
import { apply } from "./apply";
import { attempt, clearNote } from "./note";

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

/** The latest chat in which nothing has been sent. It is not listed, so the next new chat takes over its draft. */
let unsent = "";

export function openChat(id: string, onFailure?: () => void) {
  navigate("/");
  if (id === currentId() && !useCurrent.getState().error) return focusComposer();
  unwatch();
  clearNote();
  sessionStorage.setItem("chat", id);
  useCurrent.setState({ id, state: undefined, error: undefined });
  unwatch = watch(id, {
    events(events) {
      const state = events.reduce(apply, useCurrent.getState().state ?? blank);
      if (state.messages.length === 0 && !state.chat.title) unsent = id;
      else if (unsent === id) unsent = "";
      useCurrent.setState({ state });
    },
    failed: onFailure ?? ((reason) => useCurrent.setState({ state: undefined, error: sentence(reason) })),
  });
}

export function closeChat() {
  unwatch();
  sessionStorage.removeItem("chat");
  useCurrent.setState({ id: "", state: undefined, error: undefined });
}

/** Starts a chat in a folder: by default the open chat's, or else the one that Hermes was started in. */
export async function startChat(dir = useCurrent.getState().state?.chat.dir ?? "") {
  const id = await Sessions.New(dir);
  if (unsent) moveDraft(unsent, id);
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
  const before = sessionStorage.getItem("chat");
  if (!before) return void newChat();
  openChat(before, () => {
    unsent = before;
    void newChat();
  });
}
