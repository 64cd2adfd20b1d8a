import clsx from "clsx";
import { ChevronDown, ChevronRight, File } from "lucide-react";
import { type KeyboardEvent, useId, useMemo, useRef } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import { open } from "./buffers";
import { useTakeFocus } from "./focus";
import type { Row } from "./rows";
import { mention } from "./share";

const rowHeight = 26;

interface Props {
  rows: Row[];
  selected?: string;
  select(path: string): void;
  toggle(path: string): void;
}

/** Draws only the rows in view, so the focus stays on the tree and points at one. */
export function Tree({ rows, selected, select, toggle }: Props) {
  const id = useId();
  const list = useRef<VirtuosoHandle>(null);
  const scroller = useRef<HTMLElement>(null);
  const typed = useRef({ text: "", at: 0 });
  const index = useMemo(
    () =>
      Math.max(
        0,
        rows.findIndex(({ path }) => path === selected),
      ),
    [rows, selected],
  );
  useTakeFocus("tree", () => scroller.current?.focus());

  function moveTo(to: number) {
    const index = Math.max(0, Math.min(to, rows.length - 1));
    select(rows[index]?.path ?? "");
    list.current?.scrollIntoView({ index });
  }

  function activate(row: Row) {
    select(row.path);
    if (row.folder) toggle(row.path);
    else if (!row.note) open(row.path);
  }

  /** Goes to the next name that starts with the letters typed in quick succession. */
  function seek({ key, timeStamp }: KeyboardEvent) {
    const before = timeStamp - typed.current.at < 700 ? typed.current.text : "";
    const text = before + key.toLowerCase();
    typed.current = { text, at: timeStamp };
    const fits = (row: Row) => row.name.toLowerCase().startsWith(text);
    const below = rows.findIndex((row, i) => i >= index + (before ? 0 : 1) && fits(row));
    const found = below < 0 ? rows.findIndex(fits) : below;
    if (found >= 0) moveTo(found);
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[index];
    if (!row || event.metaKey || (event.ctrlKey && !event.altKey)) return; // Ctrl with Alt is AltGr
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight) - 1;
    const parent = () => rows.findLastIndex((other, i) => i < index && other.level < row.level);
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => moveTo(index + 1),
      ArrowUp: () => moveTo(index - 1),
      PageDown: () => moveTo(index + page),
      PageUp: () => moveTo(index - page),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      ArrowRight: () => (row.open ? moveTo(index + 1) : row.folder && toggle(row.path)),
      ArrowLeft: () => (row.open ? toggle(row.path) : row.level > 1 && moveTo(parent())),
      Enter: () => activate(row),
      " ": () => activate(row),
      "@": () => !row.note && mention(row.path, { folder: row.folder }),
    };
    const action = actions[event.key] ?? (event.key.length === 1 ? () => seek(event) : undefined);
    if (action) event.preventDefault();
    action?.();
  }

  return (
    <Virtuoso
      ref={list}
      scrollerRef={(element) => {
        scroller.current = element as HTMLElement | null;
      }}
      role="tree"
      aria-label="Files"
      aria-activedescendant={rows.length > 0 ? id + index : undefined}
      data-autofocus
      className="group/tree min-h-0 flex-1"
      data={rows}
      fixedItemHeight={rowHeight}
      increaseViewportBy={200}
      onKeyDown={onKeyDown}
      itemContent={(i, row) => <Line id={id + i} row={row} selected={i === index} onClick={() => activate(row)} />}
    />
  );
}

function Line({ id, row, selected, onClick }: { id: string; row: Row; selected: boolean; onClick(): void }) {
  const Icon = row.open ? ChevronDown : row.folder ? ChevronRight : File;
  return (
    // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree takes the focus and the keys
    <div
      id={id}
      role="treeitem"
      title={row.name}
      aria-level={row.level}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={row.folder ? !!row.open : undefined}
      aria-selected={selected}
      aria-disabled={row.note}
      className={clsx(
        "mx-1.5 flex cursor-pointer items-center gap-1.5 rounded-md pr-2 -outline-offset-1 outline-accent select-none",
        selected ? "bg-selected group-focus-visible/tree:outline-1" : "hover:bg-selected/60",
        (row.ignored || row.note) && "text-dim italic",
      )}
      style={{ height: rowHeight, paddingLeft: row.level * 12 - 6 }}
      onClick={onClick}
    >
      {!row.note && <Icon className="size-3.5 text-dim" />}
      <span className="truncate pr-0.5">{row.name}</span>
    </div>
  );
}
