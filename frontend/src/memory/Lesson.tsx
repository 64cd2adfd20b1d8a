import clsx from "clsx";
import { MessageSquare } from "lucide-react";
import { useState } from "react";
import { type chat, Memory } from "../backend";
import { openChat } from "../conversation/current";
import { DiffView } from "../tools/DiffView";
import { tints } from "../tools/diff";
import { Button } from "../ui/Button";
import { when } from "../ui/format";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { titles } from "./Entries";

/** For each state: what is said of it, and the states that it can be moved to. */
const states = {
  learnt: { note: "", moves: { Undo: "undone" } },
  proposed: { note: "Waits for you", moves: { Approve: "learnt", Reject: "rejected" } },
  rejected: { note: "Rejected", moves: { Approve: "learnt" } },
  undone: { note: "Undone", moves: { Redo: "learnt" } },
};

const teachers = { review: "in a review", curator: "by the curator" };

/** One change to the memory or to a skill, as a diff. */
export function Lesson({ lesson }: { lesson: chat.Lesson }) {
  const { id, target, time, edits, state, chat, title, teacher, skill, act, diffs } = lesson;
  const [whole, setWhole] = useState(state === "proposed");
  const { error, run } = useAction();
  const { note, moves } = states[state];
  const lines = edits.flatMap((e) => [["-", e.old] as const, ["+", e.new] as const]).filter(([, text]) => text);
  return (
    <li className={clsx("overflow-hidden rounded-xl border bg-card", state === "proposed" && "border-accent")}>
      <div className="flex items-center gap-2 py-1.5 pr-1.5 pl-3.5 text-xs whitespace-nowrap text-dim">
        <span className="truncate text-sm font-medium text-ink">{skill ?? titles[target]}</span>
        <span>{[act, teacher && teachers[teacher], when(time)].filter(Boolean).join(" · ")}</span>
        {chat && title ? (
          <Button look="quiet" title="Open its chat" className="min-w-0" onClick={() => openChat(chat)}>
            <MessageSquare className="size-3" /> <span className="truncate">{title}</span>
          </Button>
        ) : (
          !teacher && <span>{chat ? "from a deleted chat" : "by you"}</span>
        )}
        <span className={clsx("ml-auto", state === "proposed" && "text-accent")}>{note}</span>
        {diffs && (
          <Button look="quiet" aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? "Show less" : "Show all"}
          </Button>
        )}
        {Object.entries(moves).map(([label, to], i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: Undo becomes Redo in place, and keeps the focus
          <Button key={i} onClick={() => run(() => Memory.Settle(id, to))}>
            {label}
          </Button>
        ))}
      </div>
      {lines.map(([sign, text], i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines hold no state
        <p key={i} className={clsx("flex gap-2 px-3.5 py-1 whitespace-pre-wrap wrap-anywhere", tints[sign])}>
          <span className="font-mono">{sign}</span> {text}
        </p>
      ))}
      {diffs?.map((diff) => (
        <DiffView key={diff.path} diff={diff} name={diff.path} whole={whole} />
      ))}
      <div className="px-3.5 py-1.5 text-xs empty:hidden">
        <Problem>{error}</Problem>
      </div>
    </li>
  );
}
