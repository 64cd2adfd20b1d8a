import clsx from "clsx";
import { Fragment } from "react";
import type { chat } from "../backend";
import { count, tokens } from "../ui/format";

const cells = 100;

/** Hues a golden angle apart, so that neighbours differ however many parts there are. */
const colour = (i: number) => `oklch(0.68 0.12 ${(250 + i * 137.5) % 360})`;

/** What fills the context window: a grid in which a cell is a hundredth of it, and the parts by name. */
export function Breakdown({ used, window, limit, summaries, parts }: chat.Breakdown) {
  const whole = Math.max(window, used);
  // A part that would get no cell has one, or it could not be found.
  const filled = parts.flatMap((part, i) =>
    Array<string>(Math.max(1, Math.round((cells * part.tokens) / whole))).fill(colour(i)),
  );
  const percent = (n: number) => `${((100 * n) / whole).toFixed(1)}%`;
  return (
    <div className="space-y-2 pb-1.5">
      <p>
        <b className="font-medium">
          {window > 0 ? `${tokens(used)} of ${tokens(window)} tokens.` : `${tokens(used)} tokens.`}
        </b>{" "}
        <span className="text-dim">
          {window === 0 && "The model's window is unknown; model.context_length sets it. "}
          {limit > 0 && `Older messages are summarised at ${tokens(limit)}. `}
          {summaries > 0 && `Summarised ${count(summaries, "time")} so far.`}
        </span>
      </p>
      <div className="flex flex-wrap items-start gap-x-6 gap-y-2">
        <div aria-hidden className="mt-1 grid shrink-0 grid-cols-20 gap-0.5">
          {Array.from({ length: cells }, (_, i) => i).map((i) => (
            <span
              key={i}
              className={clsx("size-2.5 rounded-xs", limit > 0 && (i * whole) / cells >= limit ? "border" : "bg-line")}
              style={{ background: filled[i] }}
            />
          ))}
        </div>
        <table aria-label="Context" className="min-w-56 flex-1 text-xs tabular-nums">
          <tbody>
            {parts.map((part, i) => (
              <Fragment key={part.name}>
                <Line share={part} swatch={colour(i)} percent={percent(part.tokens)} />
                {part.items?.map((item) => (
                  <Line key={item.name} share={item} />
                ))}
              </Fragment>
            ))}
            {window > used && (
              <Line
                share={{ name: "Free", tokens: window - used }}
                swatch="var(--color-line)"
                percent={percent(window - used)}
              />
            )}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Line({ share, swatch, percent }: { share: chat.Share; swatch?: string; percent?: string }) {
  return (
    <tr className={clsx(!swatch && "text-dim")}>
      <th scope="row" className={clsx("text-left font-normal", !swatch && "pl-7")}>
        {swatch && <span className="mr-1.5 inline-block size-2.5 rounded-xs" style={{ background: swatch }} />}
        {share.name}
        {share.load && ` (${tokens(share.load)} more once read)`}
      </th>
      <td className="pl-3 text-right whitespace-nowrap">{share.tokens.toLocaleString("en")}</td>
      <td className="w-14 text-right whitespace-nowrap text-dim">{percent}</td>
    </tr>
  );
}
