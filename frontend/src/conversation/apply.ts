import type { chat } from "../backend";

/** How many characters of a running call's output are kept. */
const outputTail = 16 << 10;

/** Returns the state after an event, as State.Apply does in Go. Parts that did not change keep their identity. */
export function apply(state: chat.State, event: chat.Event): chat.State {
  const { message, delta, output, activity, dropFrom } = event;
  if (event.state) return withEarlier(event.state, state);
  if (message) {
    const { [message.callId ?? ""]: _ended, ...outputs } = state.outputs ?? {};
    const draft = message.role === "assistant" ? {} : state.draft;
    return { ...state, messages: [...state.messages, message], outputs, draft };
  }
  if (delta) {
    const { text = "", reasoning = "" } = state.draft;
    return { ...state, draft: { text: text + (delta.text ?? ""), reasoning: reasoning + (delta.reasoning ?? "") } };
  }
  if (output) {
    const text = ((state.outputs?.[output.callId] ?? "") + output.text).slice(-outputTail);
    return { ...state, outputs: { ...state.outputs, [output.callId]: text } };
  }
  if (dropFrom) return { ...state, messages: state.messages.filter(({ id }) => id < dropFrom) };
  if (activity)
    return activity.status === "idle" ? { ...state, activity, draft: {}, outputs: {} } : { ...state, activity };
  if (event.chat) return { ...state, chat: event.chat };
  return event.discard ? { ...state, draft: {} } : state;
}

/** A state that has only the latest messages keeps the earlier ones that were loaded, so that the reader keeps their place. */
function withEarlier(state: chat.State, old: chat.State): chat.State {
  const join = state.before ? old.messages.findIndex(({ id }) => id === state.messages[0]?.id) : -1;
  if (join <= 0) return state;
  const earlier = old.messages.slice(0, join);
  // The to-dos from before may have been unknown when those were loaded.
  const before = old.before && (earlier.some((m) => m.details?.todos) ? old.before : state.before);
  return { ...state, before, messages: [...earlier, ...state.messages] };
}
