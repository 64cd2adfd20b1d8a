import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import { useSettings } from "../app/settings";
import { loadEarlier, useChat } from "../conversation/current";
import { ToolRow } from "../tools/ToolRow";
import { Button } from "../ui/Button";
import { onDemand } from "../ui/onDemand";
import { useFinding } from "./find";
import { LiveEnd } from "./LiveEnd";
import { Prompt } from "./Prompt";
import { Reaction } from "./Reaction";
import { Notice, Reply } from "./Reply";
import { type Row, toRows } from "./rows";
import { useFollow } from "./useFollow";

// The footer is never windowed away, so a half-typed answer to a question survives scrolling.
const components = { Header: () => <div className="h-2" />, Footer: LiveEnd };

const FindBar = onDemand(() => import("./FindBar"));

const mostRows = 10_000_000;

export default function Transcript() {
  const messages = useChat((s) => s.messages);
  const waiting = useChat((s) => s.activity.status === "waiting");
  const showReasoning = useSettings((s) => s.info?.showReasoning ?? true);
  const rows = useMemo(() => toRows(messages, showReasoning), [messages, showReasoning]);
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const { away, settle, follow, leave } = useFollow(scroller);
  const list = useRef<VirtuosoHandle>(null);
  const finding = useFinding() > 0;

  const lastPrompt = messages.findLast((m) => m.role === "user" && !m.kind)?.id ?? 0;
  // One that was only loaded late is no reason to move.
  const [known] = useState({ first: messages[0]?.id ?? 0 });
  useEffect(() => void (lastPrompt >= known.first && follow()), [lastPrompt, known, follow]);

  // The list keeps its place when rows come at the top if it is told how many did.
  const added = useMemo(() => rows.filter(({ id }) => id < known.first).length, [rows, known]);
  const [atTop, setAtTop] = useState(false);
  const partial = useChat((s) => s.before !== undefined);
  const unfilled = !!scroller && scroller.scrollHeight <= scroller.clientHeight;
  useEffect(
    () => void (partial && atTop && (away || unfilled) && added >= 0 && loadEarlier()),
    [partial, atTop, away, unfilled, added],
  );

  return (
    <>
      <Virtuoso
        role="region"
        aria-label="Transcript"
        className="flex-1"
        ref={list}
        data={rows}
        firstItemIndex={mostRows - added}
        atTopThreshold={800}
        atTopStateChange={setAtTop}
        components={components}
        computeItemKey={(_, row) => row.key}
        itemContent={(_, row) => <RowView row={row} />}
        // useFollow goes to the end. With initialTopMostItemIndex, rows that arrive early can stay hidden for good.
        defaultItemHeight={60}
        increaseViewportBy={600}
        scrollerRef={setScroller as (element: HTMLElement | Window | null) => void}
        totalListHeightChanged={settle}
      />
      {finding && scroller && (
        <FindBar
          rows={rows}
          scroller={scroller}
          goTo={(index) => {
            leave();
            list.current?.scrollToIndex({ index, align: "center" });
          }}
        />
      )}
      {away && (
        <Button
          look={waiting ? "primary" : "plain"}
          className="absolute bottom-3 left-1/2 -translate-x-1/2"
          onClick={follow}
        >
          <ArrowDown /> {waiting ? "Hermes needs you" : "Latest"}
        </Button>
      )}
    </>
  );
}

function RowView({ row }: { row: Row }) {
  if ("steps" in row) {
    return (
      <div data-row={row.key} className={clsx("column", row.first && "pt-3")}>
        <div
          className={clsx(
            "overflow-hidden border-x border-t bg-card",
            row.first && "rounded-t-xl",
            row.last && "rounded-b-xl border-b",
          )}
        >
          <ToolRow steps={row.steps} />
        </div>
      </div>
    );
  }
  const { role, kind } = row.message;
  const View =
    role === "assistant" ? Reply : kind === "notice" || kind === "skill" || kind === "summary" ? Notice : Prompt;
  return (
    <div data-row={row.key} className="column pt-3">
      <View message={row.message} />
      {View === Prompt && <Reaction to={row.id} />}
    </div>
  );
}
