import { expect, test } from "vitest";
import { describe } from "./describe";

test.each([
  ["read_file", { path: "/p/src/a.go" }, {}, "Read src/a.go"],
  ["read_file", { path: "/project/a.go" }, {}, "Read /project/a.go"],
  ["read_file", { path: { not: "text" } }, { details: { error: "bad" } }, "Could not read "],
  ["patch", { patch: "*** Begin Patch\n*** Update File: a\n*** Add File: /p/b\n" }, undefined, "Editing a, b"],
  ["terminal", { command: "make", background: true }, {}, "Started make"],
  ["terminal", { command: "make" }, { details: { denied: true, error: "no" } }, "Did not run make"],
  ["process_manage", { action: "kill", session_id: "p1" }, { tool: "process" }, "Stopped p1"],
  ["process", { action: "constructor" }, {}, "Checked on "],
  ["constructor", {}, {}, "Used constructor"],
])("%s %j", (name, args, result, want) => {
  const { verb, subject } = describe({ call: { name, args: JSON.stringify(args) }, result }, "/p");
  expect(`${verb} ${subject}`).toBe(want);
});
