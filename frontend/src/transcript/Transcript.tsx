import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { Virtuoso } from "react-virtuoso";
import { useSettings } from "../app/settings";
import { useChat } from "../conversation/current";
import { ToolRow } from "../tools/ToolRow";
import { Button } from "../ui/Button";
import { LiveEnd } from "./LiveEnd";
import { Prompt } from "./Prompt";
import { Notice, Reply } from "./Reply";
import { type Row, toRows } from "./rows";
import { useFollow } from "./useFollow";

// The footer is never windowed away, so a half-typed answer to a question survives scrolling.
const components = { Header: () => <div className="h-2" />, Footer: LiveEnd };

export function Transcript() {
  const messages = useChat((s) => s.messages);
  const waiting = useChat((s) => s.activity.status === "waiting");
  const showReasoning = useSettings((s) => s.info?.showReasoning ?? true);
  const rows = useMemo(() => toRows(messages, showReasoning), [messages, showReasoning]);
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const { away, settle, follow } = useFollow(scroller);

  const lastPrompt = messages.findLast((m) => m.role === "user" && !m.kind);
  useEffect(() => lastPrompt && follow(), [lastPrompt, follow]);

  return (
    <>
      <Virtuoso
        role="region"
        aria-label="Transcript"
        className="flex-1"
        data={rows}
        components={components}
        computeItemKey={(_, row) => row.key}
        itemContent={(_, row) => <RowView row={row} />}
        // useFollow goes to the end. With initialTopMostItemIndex, rows that arrive early can stay hidden for good.
        defaultItemHeight={60}
        increaseViewportBy={600}
        scrollerRef={setScroller as (element: HTMLElement | Window | null) => void}
        totalListHeightChanged={settle}
      />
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
      <div className={clsx("column", row.first && "pt-3")}>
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
  const View = role === "assistant" ? Reply : kind === "notice" || kind === "summary" ? Notice : Prompt;
  return (
    <div className="column pt-3">
      <View message={row.message} />
    </div>
  );
}
