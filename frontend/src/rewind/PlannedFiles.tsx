import { useCallback, useMemo, useState } from "react";
import { type diff, type engine, Review } from "../backend";
import { FileName } from "../review/FileName";
import { useLatest } from "../review/latest";
import { DiffView } from "../tools/DiffView";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Problem } from "../ui/Status";
import { useTarget } from "./rewind";

interface Props {
  files: engine.RewindFile[];
  flipped: string[];
  onChange(flipped: string[]): void;
}

const listed = 200;

/** What a rewind would do to each file, starting with those that need a decision. */
export function PlannedFiles({ files, flipped, onChange }: Props) {
  const sorted = useMemo(() => files.toSorted((a, b) => Number(!a.problem) - Number(!b.problem)), [files]);
  const flip = (path: string) =>
    onChange(flipped.includes(path) ? flipped.filter((other) => other !== path) : [...flipped, path]);
  return (
    <ul aria-label="Files" className="min-h-9 divide-y overflow-y-auto rounded-lg border">
      {sorted.slice(0, listed).map((planned) => {
        const { path } = planned.file;
        const checked = !planned.problem !== flipped.includes(path);
        return <PlannedFile key={path} {...planned} checked={checked} onFlip={() => flip(path)} />;
      })}
      {files.length > listed && (
        <li className="px-3 py-1.5 text-dim">and {count(files.length - listed, "more file")}</li>
      )}
    </ul>
  );
}

const outcomes: Partial<Record<diff.File["status"], string>> = { added: "comes back", deleted: "is deleted" };

function PlannedFile({
  file,
  problem,
  conflict,
  checked,
  onFlip,
}: engine.RewindFile & { checked: boolean; onFlip(): void }) {
  const [open, setOpen] = useState(false);
  const possible = !problem || conflict;
  return (
    <li>
      <div className="flex h-8 items-center gap-2 pr-1 pl-3">
        <label className="flex min-w-0 flex-1 items-center gap-2">
          <input
            type="checkbox"
            className="accent-ink"
            aria-label={`${conflict ? "Overwrite" : "Put back"} ${file.path}`}
            checked={checked}
            disabled={!possible}
            onChange={onFlip}
          />
          <FileName file={file} status={checked ? (outcomes[file.status] ?? "") : "is left as it is"} />
        </label>
        {possible && (
          <Button
            look="quiet"
            aria-label={`Diff of ${file.path}`}
            aria-expanded={open}
            className="text-xs"
            onClick={() => setOpen(!open)}
          >
            Diff
          </Button>
        )}
      </div>
      {problem && (
        <p className="-mt-1 pr-3 pb-1.5 pl-8 text-xs text-accent">
          {conflict ? `Conflict: ${problem}. Tick it to overwrite that.` : `It cannot be put back: ${problem}.`}
        </p>
      )}
      {open && <Preview file={file} />}
    </li>
  );
}

function Preview({ file }: { file: diff.File }) {
  const { chat, message } = useTarget();
  const { value: patch, error } = useLatest(
    useCallback(() => Review.Preview(chat, message, file), [chat, message, file]),
  );
  const unified = patch?.hunks?.map((hunk) => hunk.text).join("");
  return (
    <>
      <div className="px-3 pb-1.5 text-xs text-dim empty:hidden">
        {patch?.note}
        <Problem>{error}</Problem>
      </div>
      {unified && <DiffView diff={{ unified }} whole />}
    </>
  );
}
