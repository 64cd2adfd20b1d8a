import { expect, test } from "vitest";
import { apply } from "./apply";

const start = { chat: {}, messages: [], activity: { status: "running" }, draft: {} };
const after = (...events) => events.reduce(apply, start);

test("a draft grows until it is stored, discarded or the turn ends", () => {
  const deltas = [{ delta: { reasoning: "hm" } }, { delta: { text: "a" } }, { delta: { text: "b" } }];
  expect(after(...deltas).draft).toEqual({ text: "ab", reasoning: "hm" });
  expect(after(...deltas, { message: { role: "user" } }).draft.text).toBe("ab");
  for (const end of [{ message: { role: "assistant" } }, { discard: true }, { activity: { status: "idle" } }]) {
    expect(after(...deltas, end).draft).toEqual({});
  }
});

test("only the tail of a running call's output is kept, until its result", () => {
  const outputs = [
    { output: { callId: "a", text: "x".repeat(50_000) } },
    { output: { callId: "a", text: "end" } },
    { output: { callId: "b", text: "other" } },
  ];
  expect(after(...outputs).outputs.a).toBe(`${"x".repeat(16_381)}end`);
  expect(after(...outputs, { message: { role: "tool", callId: "a" } }).outputs).toEqual({ b: "other" });
});

test("dropping removes a message and all after it", () => {
  const messages = [1, 2, 3].map((id) => ({ message: { id } }));
  expect(after(...messages, { dropFrom: 2 }).messages).toEqual([{ id: 1 }]);
  expect(after(...messages, { dropFrom: 9 }).messages).toHaveLength(3);
});

test("streaming leaves the messages' identity alone, so that no row is drawn again", () => {
  expect(after({ delta: { text: "a" } }, { output: { callId: "a", text: "b" } }).messages).toBe(start.messages);
});
