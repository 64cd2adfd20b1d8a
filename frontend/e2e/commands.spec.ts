import { expect, shell, test } from "./hermes";

test("a chat begun in the terminal goes on in the window, and back", async ({ hermes, page }) => {
  test.skip(process.platform !== "linux", "it needs util-linux's script");
  hermes.configure("approvals:\n  ask: ['touch *']\n");
  await hermes.open(shell("touch made"), { text: "Half done", hold: true });
  const terminal = hermes.terminal();
  await terminal.shows("Ask anything");
  terminal.send("Begin");

  await hermes.chats.getByRole("button", { name: /^Begin/ }).click();
  await page.getByRole("button", { name: /once/i }).click();
  await expect(hermes.transcript).toContainText("Half done");
  await hermes.release();
  await hermes.answers("Half done");

  await hermes.script({ text: "From the window.", withTools: true });
  await hermes.send("Go on");
  await terminal.shows("From the window.");
  await hermes.answers("From the window.");
  await hermes.script({ text: "Back again.", withTools: true });
  terminal.send("And here");
  await hermes.answers("Back again.");
  expect(JSON.stringify((await hermes.lastRequest()).messages)).toMatch(
    /Begin.*Half done.*Go on.*the window.*And here/,
  );
});

test("the commands that the terminal shares do their part in the window", async ({ hermes, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  hermes.configure("quick_commands:\n  notes: {type: exec, command: cat notes.txt}\n");
  await hermes.open({ text: "A reply." }, { text: "An <b>aside</b>.", withTools: true });
  await hermes.send("Hello");
  await hermes.answers("A reply.");
  for (const [command, answer] of [
    ["/copy", "Copied."],
    ["/btw what?", "An <b>aside</b>."],
    ["/notes", "colour: red"],
    ["/toolsets", "read_file, write_file"],
    ["/snapshot create", "Made the snapshot"],
    ["/profile", "default"],
    ["/help", "Upkeep"],
  ]) {
    await hermes.send(command);
    await expect(hermes.note).toContainText(answer);
  }
  await hermes.isAccessible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("A reply.");
  await expect(hermes.transcript).not.toContainText("aside");

  await hermes.send("/title Greeting");
  await hermes.send("/clear");
  await expect(page.getByText("A reply.")).toHaveCount(0);
  await hermes.send("/resume");
  await page.getByRole("option", { name: /Greeting/ }).click();
  await expect(hermes.transcript).toContainText("A reply.");
});
