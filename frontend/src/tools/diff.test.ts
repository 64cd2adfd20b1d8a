import { expect, test } from "vitest";
import { parseDiff } from "./diff";

test("numbers lines, and does not take changed lines for headers", () => {
  const unified = [
    "--- a/q.sql",
    "+++ b/q.sql",
    "@@ -4,2 +4,3 @@",
    " keep\r",
    "--- old comment",
    "+++i",
    "+j",
    "@@ -20 +21 @@",
    "-x",
    "\\ No newline at end of file",
    "+y",
    "",
  ];
  expect(parseDiff(unified.join("\n")).map(({ number, sign, text }) => `${number}${sign}${text}`)).toEqual([
    "4 keep",
    "5--- old comment",
    "5+++i",
    "6+j",
    "0@",
    "20-x",
    "21+y",
  ]);
});
