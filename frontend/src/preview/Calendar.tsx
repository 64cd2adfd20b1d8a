import clsx from "clsx";
import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../ui/Button";

interface Props {
  /** These are yyyy-mm-dd, with perhaps a time after it. */
  value?: string;
  min?: string;
  max?: string;
  onPick(day: string): void;
}

// All is in UTC, where every day has the same length and its ISO form is its own.
const day = (year: number, month: number, date: number) => new Date(Date.UTC(year, month, date));
const named = (date: Date, parts: Intl.DateTimeFormatOptions) =>
  date.toLocaleDateString([], { ...parts, timeZone: "UTC" });

export function Calendar({ value, min, max, onPick }: Props) {
  const [months, setMonths] = useState(() => {
    const start = new Date(value ? `${value}T12:00` : Date.now());
    return start.getFullYear() * 12 + start.getMonth();
  });
  const [year, month] = [Math.floor(months / 12), months % 12];
  const sinceMonday = (day(year, month, 1).getUTCDay() + 6) % 7;
  const days = Array.from({ length: 42 }, (_, i) => day(year, month, i + 1 - sinceMonday));
  return (
    <div className="w-60">
      <div className="flex items-center">
        <IconButton icon={ChevronsLeft} label="Previous year" onClick={() => setMonths(months - 12)} />
        <IconButton icon={ChevronLeft} label="Previous month" onClick={() => setMonths(months - 1)} />
        <span className="flex-1 text-center font-medium">
          {named(day(year, month, 1), { month: "long", year: "numeric" })}
        </span>
        <IconButton icon={ChevronRight} label="Next month" onClick={() => setMonths(months + 1)} />
        <IconButton icon={ChevronsRight} label="Next year" onClick={() => setMonths(months + 12)} />
      </div>
      <div className="grid grid-cols-7 text-center text-xs">
        {days.slice(0, 7).map((date) => (
          <span key={date.getUTCDay()} className="py-1 text-dim">
            {named(date, { weekday: "narrow" })}
          </span>
        ))}
        {days.map((date) => {
          const iso = date.toISOString().slice(0, 10);
          return (
            <button
              key={iso}
              type="button"
              aria-label={named(date, { dateStyle: "long" })}
              aria-pressed={iso === value}
              disabled={(!!min && iso < min.slice(0, 10)) || (!!max && iso > max)}
              className={clsx(
                "h-7 rounded-lg disabled:opacity-30",
                iso === value ? "bg-accent text-page" : "enabled:hover:bg-selected",
                date.getUTCMonth() !== month && iso !== value && "text-dim",
              )}
              onClick={() => onPick(iso)}
            >
              {date.getUTCDate()}
            </button>
          );
        })}
      </div>
    </div>
  );
}
