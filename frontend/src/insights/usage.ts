import type { chat, insight } from "../backend";
import { dollars } from "../ui/format";

export const total = (u: chat.Usage) => u.input + u.cacheRead + u.cacheWrite + u.output;

/** A request with no known price must not pass for a free one. */
export function cost({ cost, unpriced, requests }: chat.Usage): string {
  if (unpriced === 0) return dollars(cost);
  return unpriced < requests ? `over ${dollars(cost)}` : "unknown";
}

/** The use of one day, or of several on end. */
export interface Span {
  from: string;
  to: string;
  usage: chat.Usage;
}

const mostSpans = 92;

/** Joins days into weeks or longer spans where there are too many to draw. The last span ends today. */
export function toSpans(days: insight.Day[]): Span[] {
  const length = days.length <= mostSpans ? 1 : 7 * Math.ceil(days.length / 7 / mostSpans);
  const spans: Span[] = [];
  for (const [i, { date, usage }] of days.toReversed().entries()) {
    const span = spans[0];
    if (!span || i % length === 0) {
      spans.unshift({ from: date, to: date, usage: { ...usage } });
      continue;
    }
    span.from = date;
    for (const key of Object.keys(usage) as (keyof chat.Usage)[]) span.usage[key] += usage[key];
  }
  return spans;
}
