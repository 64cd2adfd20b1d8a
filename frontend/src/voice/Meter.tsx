import clsx from "clsx";
import { useEffect, useState } from "react";
import { stream, type voice } from "../backend";

/** The microphone's level and the wake word's score, while something has it open. The score lingers, so that it can be read. */
export function useMeasure(): voice.Measure {
  const [measure, setMeasure] = useState({ level: 0, score: 0 });
  useEffect(() => {
    let peak = { score: 0, until: 0 };
    function message({ level, score }: voice.Measure) {
      if (score >= peak.score || Date.now() > peak.until) peak = { score, until: Date.now() + 1500 };
      setMeasure({ level, score: peak.score });
    }
    return stream("meter", { args: () => ({}), message }).close;
  }, []);
  return measure;
}

interface Props {
  label: string;
  /** Like mark, from 0 to 1. */
  value: number;
  /** The value from which the bar lights up. */
  mark?: number;
  className?: string;
}

export function Meter({ label, value, mark, className }: Props) {
  const percent = Math.round(100 * value);
  return (
    <span className={clsx("relative block h-1.5 rounded-full bg-line", className)}>
      <meter aria-label={label} className="sr-only" max={100} value={percent} />
      <span
        className={clsx("block h-full rounded-full", mark !== undefined && value >= mark ? "bg-accent" : "bg-dim")}
        style={{ width: `${percent}%` }}
      />
      {!!mark && <span className="absolute -inset-y-1 w-px bg-ink" style={{ left: `${100 * mark}%` }} />}
    </span>
  );
}
