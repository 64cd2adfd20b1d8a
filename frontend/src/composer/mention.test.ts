import { expect, test } from "vitest";
import { mentionAt, mentionOf } from "./mention";

test.each([
  ["@", ""],
  ["see (@src/a", "src/a"],
  ["これを@メモ", "メモ"],
  ['open @"my no', "my no"],
  ["ann@example.com", undefined],
  ["@done and more", undefined],
  ["`node_modules/@types", undefined],
])("%j asks for %j", (text, query) => {
  expect(mentionAt(`${text} after`, text.length)).toEqual(
    query === undefined ? query : { query, start: text.lastIndexOf("@") },
  );
});

test.each([
  ["/app/src/a.go", "@src/a.go"],
  ["/app/my notes.txt", '@"my notes.txt"'],
  ["/app/~/a", "@./~/a"],
  ["/apple/a", "@/apple/a"],
  ["/app/a\n`b", '@"a\\n`b"'],
])("%j is written %s", (path, written) => {
  expect(mentionOf(path, "/app")).toBe(written);
});
