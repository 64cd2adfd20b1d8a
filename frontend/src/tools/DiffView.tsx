import clsx from "clsx";
import { useMemo } from "react";
import { count } from "../ui/format";
import { parseDiff, tints } from "./diff";

/** Shows the first few changed lines or, if whole, all of them with their surroundings. */
export function DiffView({ diff, name, whole }: { diff: { unified: string }; name?: string; whole: boolean }) {
  const all = useMemo(() => parseDiff(diff.unified), [diff.unified]);
  const wanted = whole ? all : all.filter(({ sign }) => sign === "+" || sign === "-");
  const shown = wanted.slice(0, whole ? 2000 : 8);
  const longest = whole ? 5000 : 300;
  const digits = String(Math.max(...shown.map((line) => line.number))).length;
  if (shown.length === 0) return null;
  return (
    <div className="border-t py-1.5 font-mono text-xs [font-variant-ligatures:none]">
      {name && <p className="truncate px-3 text-dim">{name}</p>}
      {shown.map(({ sign, number, text }, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines hold no state
        <div key={i} className={clsx("flex px-3", tints[sign])}>
          <span className="whitespace-pre select-none">
            {sign === "@" ? "⋯" : `${String(number).padStart(digits)} ${sign} `}
          </span>
          <span
            className={whole ? "whitespace-pre-wrap wrap-anywhere" : "overflow-hidden text-ellipsis whitespace-pre"}
          >
            {text.length > longest ? `${text.slice(0, longest)}…` : text}
          </span>
        </div>
      ))}
      {wanted.length > shown.length && (
        <p className="px-3 pt-0.5 font-sans text-dim">and {count(wanted.length - shown.length, "more line")}</p>
      )}
    </div>
  );
}
