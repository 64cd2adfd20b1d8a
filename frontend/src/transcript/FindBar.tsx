import { ChevronDown, ChevronUp, X } from "lucide-react";
import { useDeferredValue, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { focusComposer } from "../composer/focus";
import { loadEarlier, useChat } from "../conversation/current";
import { keep } from "../conversation/kept";
import { IconButton } from "../ui/Button";
import { Input } from "../ui/Field";
import { findMatches, patternFor, rangesIn, useFinding, useSought } from "./find";
import type { Row } from "./rows";

interface Props {
  rows: Row[];
  scroller: HTMLElement;
  /** Scrolls to a row, which may not be drawn yet. */
  goTo(row: number): void;
}

function close() {
  useFinding.setState(0);
  focusComposer();
}

/** Finds text in the whole chat. The browser's own search sees only the rows that are drawn. */
export default function FindBar({ rows, scroller, goTo }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const asked = useFinding();
  const before = useChat((s) => s.before);
  const partial = before !== undefined;
  const [typed, setTyped] = useState("");
  const text = useDeferredValue(typed);
  const matches = useMemo(() => (partial ? [] : findMatches(rows, text)), [rows, text, partial]);
  // It starts at the latest match, where the reader is, unless a search has led to a certain message.
  const [chosen, setChosen] = useState<number>();
  const [from, setFrom] = useState(Number.POSITIVE_INFINITY);
  const start = () =>
    Math.max(
      0,
      matches.findLastIndex(({ row }) => (rows[row]?.id ?? 0) <= from),
    );
  const index = Math.min(chosen ?? start(), matches.length - 1);
  const match = matches[index];
  const row = match && rows[match.row];
  const step = (by: number) => match && setChosen((index + by + matches.length) % matches.length);

  // A smaller load may overtake this one, which is then asked for again.
  useEffect(() => void (before && loadEarlier(1e9)), [before]);
  useEffect(() => void (asked && field.current?.select()), [asked]);
  useEffect(
    () => void (match && chosen === undefined && text === typed && setChosen(index)),
    [match, chosen, index, text, typed],
  );

  const sought = useSought();
  useEffect(() => {
    if (!sought.message) return;
    setTyped(sought.text ?? "");
    setFrom(sought.message);
    setChosen(undefined);
    useSought.setState({}, true);
  }, [sought]);

  const reveal = useEffectEvent(() => {
    if (!match || !row) return;
    keep(`prompt ${row.id}`, true);
    goTo(match.row);
  });
  const [key, nth] = [row?.key, match?.nth ?? 0];
  useEffect(() => {
    if (!key) return;
    reveal();
    // Rows that have just come at the top make the list move once more by itself.
    const again = [100, 400].map((delay) =>
      setTimeout(() => scroller.querySelector(`[data-row="${CSS.escape(key)}"]`) ?? reveal(), delay),
    );
    const stop = highlight(scroller, patternFor(text), key, nth);
    return () => {
      again.forEach(clearTimeout);
      stop();
    };
  }, [scroller, text, key, nth]);

  return (
    <search className="sheet absolute top-2 right-4 flex max-w-[calc(100%-2rem)] items-center gap-1 p-1">
      <Input
        ref={field}
        autoFocus
        aria-label="Find in this chat"
        placeholder="Find in this chat"
        className="w-44! border-0"
        value={typed}
        onChange={(event) => {
          setTyped(event.target.value);
          setChosen(undefined);
        }}
        onKeyDown={(event) => event.key === "Enter" && event.shiftKey && step(1)}
        onEnter={() => step(-1)}
        onEscape={close}
      />
      <output className="min-w-12 text-right text-xs whitespace-nowrap text-dim">
        {partial ? "Loading" : match ? `${index + 1} of ${matches.length}` : text.trim() && "No match"}
      </output>
      <IconButton icon={ChevronUp} label="Earlier match" disabled={!match} onClick={() => step(-1)} />
      <IconButton icon={ChevronDown} label="Later match" disabled={!match} onClick={() => step(1)} />
      <IconButton icon={X} label="Close the search" onClick={close} />
    </search>
  );
}

/** Marks the matches in the rows that are drawn, as they come and go, until the returned function is called. */
function highlight(scroller: HTMLElement, pattern: RegExp, key: string, nth: number) {
  let seen = false;
  function paint() {
    const all: Range[] = [];
    let current: Range | undefined;
    for (const element of scroller.querySelectorAll<HTMLElement>("[data-row]")) {
      const ranges = rangesIn(element, pattern);
      all.push(...ranges);
      if (element.dataset.row === key) current = ranges[nth] ?? ranges.at(-1);
    }
    CSS.highlights?.set("found", new Highlight(...all));
    CSS.highlights?.set("current", new Highlight(...(current ? [current] : [])));
    if (!current || seen) return;
    // A row can be taller than the view. The list must first finish its own move.
    seen = true;
    timer = setTimeout(() => {
      const [at, view] = [current.getBoundingClientRect(), scroller.getBoundingClientRect()];
      if (at.height && (at.top < view.top + 56 || at.bottom > view.bottom))
        scroller.scrollTop += at.top - view.top - view.height / 2;
    }, 200);
  }
  let timer: number | undefined;
  const changes = new MutationObserver(paint);
  changes.observe(scroller, { childList: true, subtree: true });
  paint();
  return () => {
    clearTimeout(timer);
    changes.disconnect();
    CSS.highlights?.clear();
  };
}
