// The engine has the microphone and the speaker. This follows what it does with them, and passes on the user's orders.
import { useEffect } from "react";
import { create } from "zustand";
import { useRoute } from "../app/route";
import { type bridge, stream, type voice } from "../backend";
import { draftOf, editDraft } from "../composer/drafts";
import { currentId, openChat, useCurrent } from "../conversation/current";
import { showNote } from "../conversation/note";
import { sentence } from "../ui/format";
import { pressed } from "../ui/keys";

export const useVoice = create<Partial<voice.State>>(() => ({}));

export const dictateKeys = "Mod+Shift+Space";

/** A press that is longer than this, in milliseconds, records only until it is released. */
const held = 400;

let send: (order: bridge.VoiceOrder) => unknown = () => {};

export const order = (what: bridge.VoiceOrder["do"]) => void send({ do: what });

/** Whether the user is being recorded for a message, or is about to be. */
export const isDictating = ({ task, phase }: Partial<voice.State>) =>
  (task === "dictation" || task === "request") && !["transcribing", "thinking", "speaking"].includes(phase ?? "");

export const toggleDictation = () => order(isDictating(useVoice.getState()) ? "finish" : "dictate");

function receive({ state, chat = "", text }: bridge.VoiceNews) {
  if (!state) return editDraft(chat, { text: draftOf(chat).text.replace(/\S$/, "$& ") + text });
  const before = useVoice.getState();
  useVoice.setState(state, true);
  if (state.problem && before.task === "dictation") showNote({ error: sentence(state.problem) });
  // A wake can be a mistake, so it never takes a page or a half-written message away.
  const free = useRoute.getState() === "/" && !draftOf(currentId()).text;
  if (state.chat && before.phase && state.chat !== before.chat && state.chat !== currentId() && free)
    openChat(state.chat);
}

function onKeyDown(event: KeyboardEvent) {
  const { available, task, phase } = useVoice.getState();
  if (!available) return;
  if (pressed(event, dictateKeys)) {
    event.preventDefault();
    event.stopPropagation();
    toggleDictation();
    // macOS keeps the release of other keys to itself while Cmd is down, so any key will do.
    const released = new AbortController();
    for (const type of ["keyup", "blur"]) {
      const end = ({ timeStamp }: Event) => {
        released.abort();
        if (timeStamp - event.timeStamp > held) order("finish");
      };
      addEventListener(type, end, { signal: released.signal });
    }
  } else if (event.repeat && event.code === "Space" && event.shiftKey && task) {
    event.preventDefault();
  } else if (phase === "speaking" && !["Control", "Shift", "Alt", "Meta"].includes(event.key)) {
    order("cancel");
  } else if (task && phase !== "thinking" && pressed(event, "Escape")) {
    event.preventDefault();
    order("cancel");
  }
}

export function useFollowVoice() {
  useEffect(() => {
    const open = stream<bridge.VoiceOrder, bridge.VoiceNews>("voice", { args: currentId, message: receive });
    send = open.send;
    const unsubscribe = useCurrent.subscribe(({ id }, before) => id !== before.id && send({ do: "show", chat: id }));
    addEventListener("keydown", onKeyDown, true);
    return () => {
      removeEventListener("keydown", onKeyDown, true);
      unsubscribe();
      open.close();
    };
  }, []);
}
