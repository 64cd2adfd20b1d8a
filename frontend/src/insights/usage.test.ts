import { expect, test } from "vitest";
import type { insight } from "../backend";
import { toSpans } from "./usage";

const days = (n: number) => Array.from({ length: n }, (_, i) => ({ date: `${i}`, usage: { input: 1 } }) as insight.Day);

test.each([1, 92, 93, 365, 3650])("%i days lose nothing, and make few enough columns", (n) => {
  const spans = toSpans(days(n));
  expect(spans.reduce((sum, span) => sum + span.usage.input, 0)).toBe(n);
  expect([spans[0]?.from, spans.at(-1)?.to]).toEqual(["0", `${n - 1}`]);
  expect(spans.length).toBeLessThanOrEqual(92);
});
