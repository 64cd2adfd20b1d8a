import clsx from "clsx";
import { useState } from "react";
import type { chat } from "../backend";
import type { Span } from "./usage";

export interface Series {
  name: string;
  colour: string;
  value(usage: chat.Usage): number;
}

interface Props {
  title: string;
  spans: Span[];
  /** Stacked from the bottom. */
  series: Series[];
  format(value: number): string;
}

const day = (date: string) => new Date(`${date}T12:00`).toLocaleDateString([], { dateStyle: "medium" });
const dates = ({ from, to }: Span) => (from === to ? day(to) : `${day(from)} to ${day(to)}`);

/** A chart with a column for each span. The pointer or the arrow keys pick one, whose figures the legend then gives. */
export function Columns({ title, spans, series, format }: Props) {
  const [picked, pick] = useState<number>();
  const most = Math.max(...spans.map(({ usage }) => series.reduce((sum, s) => sum + s.value(usage), 0)));
  const current = picked === undefined ? undefined : spans[picked];
  const figure = (s: Series) =>
    format((current ? [current] : spans).reduce((sum, { usage }) => sum + s.value(usage), 0));
  const last = spans.length - 1;
  return (
    <section aria-label={title} className="rounded-xl border bg-card p-3">
      <header className="flex flex-wrap items-baseline gap-x-4 text-xs tabular-nums">
        <h2 className="text-sm font-medium">{title}</h2>
        <span className="mr-auto text-dim">{current && dates(current)}</span>
        {series.map((s) => (
          <span key={s.name}>
            <span className={clsx("mr-1.5 inline-block size-2.5 rounded-xs", s.colour)} />
            <span className="text-dim">{s.name}</span> {figure(s)}
          </span>
        ))}
      </header>
      <p className="mt-1 border-b border-dashed text-xs text-dim">{format(most)}</p>
      <div
        role="slider"
        tabIndex={0}
        aria-label={`${title} over time`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={picked ?? last}
        aria-valuetext={current && `${dates(current)}: ${series.map((s) => `${s.name} ${figure(s)}`).join(", ")}`}
        className="flex h-28 border-b outline-offset-2"
        onFocus={() => pick(picked ?? last)}
        onBlur={() => pick(undefined)}
        onPointerLeave={() => pick(undefined)}
        onKeyDown={({ key }) => {
          const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
          if (step) pick(Math.min(last, Math.max(0, (picked ?? last) + step)));
        }}
      >
        {spans.map(({ from, usage }, i) => (
          <div
            key={from}
            className={clsx("flex min-w-0 flex-1 flex-col-reverse items-center", i === picked && "bg-selected")}
            onPointerEnter={() => pick(i)}
          >
            {series.map((s) => (
              <div
                key={s.name}
                className={clsx("w-3/4 max-w-10", s.colour, s.value(usage) > 0 && "min-h-px")}
                style={{ height: `${(100 * s.value(usage)) / (most || 1)}%` }}
              />
            ))}
          </div>
        ))}
      </div>
      <p className="mt-1 flex justify-between text-xs text-dim">
        <span>{spans[0] && last > 0 && day(spans[0].from)}</span>
        <span>Today</span>
      </p>
    </section>
  );
}
