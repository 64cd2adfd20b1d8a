import type { chat } from "../backend";
import { useChat } from "../conversation/current";

const known = new WeakMap<chat.Message[], Map<number, string>>();

/** The emoji in force, by message. Worked out once for each list of messages, not for each streamed word. */
function reactions(messages: chat.Message[]) {
  const found =
    known.get(messages) ??
    new Map(
      messages.flatMap(({ details }) =>
        details?.reaction ? [[details.reaction.message, details.reaction.emoji]] : [],
      ),
    );
  known.set(messages, found);
  return found;
}

/** The agent's emoji on one of the user's messages. */
export function Reaction({ to }: { to: number }) {
  const emoji = useChat((s) => reactions(s.messages).get(to));
  if (!emoji) return null;
  return (
    <span
      role="img"
      aria-label={`Hermes reacted with ${emoji}`}
      className="relative -mt-2 mr-2 ml-auto block w-fit rounded-full border bg-card px-1.5"
    >
      {emoji}
    </span>
  );
}
