import { expect, test } from "vitest";
import { dollars, duration, sentence, tokens, withTilde } from "./format";

test("figures", () => {
  expect([950, 24_100, 1_000_000].map(tokens)).toEqual(["950", "24k", "1M"]);
  expect([0, 0.001, 0.042].map(dollars)).toEqual(["$0.00", "<$0.01", "$0.04"]);
  expect([3100, 119_700].map(duration)).toEqual(["3.1 s", "2 min 0 s"]);
});

test("only a whole folder becomes a tilde", () => {
  expect(["/home/al", "/home/al/x", "/home/alice"].map((path) => withTilde(path, "/home/al"))).toEqual([
    "~",
    "~/x",
    "/home/alice",
  ]);
  expect(withTilde("C:\\Users\\al\\x", "C:\\Users\\al")).toBe("~\\x");
});

test("an error starts with a capital, unless it starts with a name", () => {
  expect([new Error("the key is wrong"), "config.yaml, line 2", "http://a: is no address"].map(sentence)).toEqual([
    "The key is wrong",
    "config.yaml, line 2",
    "http://a: is no address",
  ]);
});
