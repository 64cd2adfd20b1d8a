import type { chat } from "../backend";

/** How many characters of a running call's output are kept. */
const outputTail = 16 << 10;

/** Returns the state after an event, as State.Apply does in Go. Parts that did not change keep their identity. */
export function apply(state: chat.State, event: chat.Event): chat.State {
  const { message, delta, output, activity } = event;
  if (event.state) return event.state;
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
  if (event.dropFrom) {
    const index = state.messages.findIndex((m) => m.id === event.dropFrom);
    return index < 0 ? state : { ...state, messages: state.messages.slice(0, index) };
  }
  if (activity)
    return activity.status === "idle" ? { ...state, activity, draft: {}, outputs: {} } : { ...state, activity };
  if (event.chat) return { ...state, chat: event.chat };
  return event.discard ? { ...state, draft: {} } : state;
}
