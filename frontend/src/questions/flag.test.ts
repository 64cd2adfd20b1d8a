import { expect, test } from "vitest";
import { flag } from "./flag";

const marked = (command, flagged) =>
  flag(command, flagged)
    .map((piece) => (piece.flagged ? `[${piece.text}]` : piece.text))
    .join("");

test("marks every flagged part, overlapping or repeated, and drops nothing", () => {
  expect(marked("a b; c; a b", ["a b", "b; c", "", "absent"])).toBe("[a b; c]; [a b]");
  expect(marked("one\n\ttwo", [])).toBe("one\n\ttwo");
});

test("spells out what could hide part of a command", () => {
  expect(marked("ls\r\u202e\u200b\u001b", [])).toBe("ls<U+000D><U+202E><U+200B><U+001B>");
});
