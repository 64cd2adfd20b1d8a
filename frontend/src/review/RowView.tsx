import clsx from "clsx";
import { Check, ChevronRight, FileText, Minus, Plus, Undo2 } from "lucide-react";
import type { diff } from "../backend";
import { parseDiff, tints } from "../tools/diff";
import { Button, IconButton } from "../ui/Button";
import { FileName } from "./FileName";
import type { Part, Row } from "./rows";

type RowOf<Kind> = Extract<Row, { is: Kind }>;

export interface Controls {
  /** The key of the line that a comment is being written on. */
  commented: string;
  fold(part: Part, open: boolean): void;
  open(path: string, line?: number): void;
  change(run: () => Promise<unknown>): void;
  revert(part: Part): void;
  comment(row: RowOf<"line">, opener: HTMLElement): void;
}

export function RowView({ row, controls }: { row: Row; controls: Controls }) {
  switch (row.is) {
    case "section": {
      const { title, move } = row.section;
      const all = move?.all;
      return (
        <div className="flex h-9 items-end justify-between pr-2 pb-0.5 pl-3 text-xs">
          <h2 className="pb-1 font-medium text-dim">{title}</h2>
          {all && (
            <Button look="quiet" onClick={() => controls.change(all)}>
              {move.verb} all
            </Button>
          )}
        </div>
      );
    }
    case "file":
      return <FileRow row={row} controls={controls} />;
    case "hunk":
      return (
        <div className="flex h-6.5 items-center pr-2 pl-3 text-xs text-dim">
          <span className="flex-1">From line {row.from}</span>
          {row.separable && (
            <Buttons part={row} name={`the part of ${row.file.path} from line ${row.from}`} controls={controls} />
          )}
        </div>
      );
    case "line":
      return <Line row={row} controls={controls} />;
    case "note":
      return <p className="px-3 py-1.5 text-xs text-dim wrap-anywhere">{row.text}</p>;
  }
}

function FileRow({ row, controls }: { row: RowOf<"file">; controls: Controls }) {
  const { file, patch, open } = row;
  return (
    <div className="flex h-8 items-center border-t bg-sidebar pr-2">
      <button
        type="button"
        data-stop
        aria-expanded={open}
        className="flex h-full min-w-0 flex-1 items-center gap-1.5 px-2"
        onClick={() => controls.fold(row, !open)}
      >
        <ChevronRight className={clsx("size-3.5 text-dim", open && "rotate-90")} />
        <FileName file={file} />
        <span className="ml-auto shrink-0 text-xs">
          {!!patch?.added && <span className="text-good"> +{patch.added}</span>}
          {!!patch?.removed && <span className="text-bad"> -{patch.removed}</span>}
        </span>
      </button>
      {file.status !== "deleted" && (
        <IconButton
          icon={FileText}
          label={`Open ${file.path}`}
          onClick={() => controls.open(file.path, firstChange(patch))}
        />
      )}
      <Buttons part={row} name={file.path} controls={controls} />
    </div>
  );
}

const firstChange = (patch?: diff.Patch) =>
  parseDiff(patch?.hunks?.[0]?.text ?? "").find(({ sign }) => sign !== " ")?.number;

const icons = { Stage: Plus, Unstage: Minus, "Mark as resolved": Check };

function Buttons({ part, name, controls }: { part: Part; name: string; controls: Controls }) {
  const { move, revert } = part.section;
  return (
    <>
      {revert && <IconButton icon={Undo2} label={`Revert ${name}`} onClick={() => controls.revert(part)} />}
      {move && (
        <IconButton
          icon={icons[move.verb]}
          label={`${move.verb} ${name}`}
          onClick={() => controls.change(() => move.one(part.file, part.hunk?.id ?? ""))}
        />
      )}
    </>
  );
}

/** A minified file is one line, which would take seconds to lay out. */
const longestLine = 1000;

function Line({ row, controls }: { row: RowOf<"line">; controls: Controls }) {
  const { sign, number, text } = row.line;
  const label = `Comment on ${{ "+": "added ", "-": "removed ", " ": "", "@": "" }[sign]}line ${number}`;
  return (
    <div className={clsx("flex font-mono text-xs [font-variant-ligatures:none] [tab-size:4]", tints[sign])}>
      <button
        type="button"
        data-stop
        tabIndex={row.first ? 0 : -1}
        aria-label={label}
        title={label}
        className={clsx(
          "shrink-0 self-start pr-1.5 pl-3 whitespace-pre select-none",
          controls.commented === row.key ? "bg-accent text-page" : "text-ink/75 hover:bg-ink hover:text-page",
        )}
        onClick={(event) => controls.comment(row, event.currentTarget)}
      >
        {`${String(number).padStart(row.digits)} ${sign}`}
      </button>
      <span className="min-w-0 pr-3 pl-0.5 whitespace-pre-wrap wrap-anywhere">
        {text.slice(0, longestLine)}
        {text.length > longestLine && (
          <span className="font-sans text-dim"> … and {text.length - longestLine} more characters</span>
        )}
      </span>
    </div>
  );
}
