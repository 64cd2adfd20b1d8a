import clsx from "clsx";
import { CircleCheck, HeartPulse, type LucideIcon, Pause, Play, Target, X } from "lucide-react";
import { runCommand } from "../composer/submit";
import { useChat } from "../conversation/current";
import { IconButton } from "../ui/Button";

export function Goal() {
  const goal = useChat((s) => s.chat.goal);
  if (!goal) return null;
  const { text, status, turns, maxTurns, reason, subgoals = [] } = goal;
  return (
    <Standing
      name="goal"
      icon={status === "done" ? CircleCheck : Target}
      text={text}
      title={[text, ...subgoals, reason].join("\n").trim()}
      state={{ active: `turn ${turns + 1} of ${maxTurns}`, paused: "paused", done: "reached" }[status]}
      paused={status === "done" ? undefined : status === "paused"}
    />
  );
}

export function Heartbeat() {
  const heartbeat = useChat((s) => s.activity.heartbeat);
  if (!heartbeat) return null;
  const { prompt, seconds, paused = false } = heartbeat;
  const every = seconds % 3600 ? `${+(seconds / 60).toFixed(1)} min` : `${seconds / 3600} h`;
  return (
    <Standing
      name="heartbeat"
      icon={HeartPulse}
      text={prompt}
      title={prompt}
      state={paused ? "paused" : `every ${every}`}
      paused={paused}
    />
  );
}

interface Props {
  /** Also that of its command. */
  name: string;
  icon: LucideIcon;
  text: string;
  title: string;
  state: string;
  /** Undefined once it is over. */
  paused?: boolean;
}

/** Something that keeps a chat going by itself. */
function Standing({ name, icon: Icon, text, title, state, paused }: Props) {
  return (
    <section aria-label={`The ${name}`} className="flex h-8 items-center gap-1 pr-1 pl-3">
      <Icon className={clsx("mr-1", paused === undefined ? "text-good" : "text-dim")} />
      <span title={title} className="flex-1 truncate">
        {text.slice(0, 300)}
      </span>
      <span className="text-xs text-dim">{state}</span>
      {paused !== undefined && (
        <IconButton
          icon={paused ? Play : Pause}
          label={`${paused ? "Resume" : "Pause"} the ${name}`}
          onClick={() => runCommand(`/${name} ${paused ? "resume" : "pause"}`)}
        />
      )}
      <IconButton icon={X} label={`Clear the ${name}`} onClick={() => runCommand(`/${name} clear`)} />
    </section>
  );
}
