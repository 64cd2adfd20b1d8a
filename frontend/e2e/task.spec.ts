import { existsSync, statSync } from "node:fs";
import { call, expect, shell, test } from "./hermes";

test("reads, edits and tests a folder, and shows each step as a sentence", async ({ hermes, page }) => {
  hermes.configure("  pricing: {input: 10, output: 10, cache_read: 1}\n");
  await hermes.open(
    {
      reasoning: "The notes will say.",
      calls: [
        { name: "search_files", args: { pattern: "colour" } },
        { name: "read_file", args: { path: "notes.txt" } },
      ],
      usage: { input: 1000, output: 0 },
    },
    {
      ...call("patch", { path: "notes.txt", old_string: "red", new_string: "blue" }),
      usage: { input: 1000, output: 0 },
    },
    { ...shell("grep blue notes.txt"), usage: { input: 1000, output: 0 } },
    { text: "It is **blue** now.", usage: { input: 3000, cached: 21000, output: 0 } },
  );
  await expect(page.locator("main header")).toContainText("~/project");
  await hermes.send("Make it blue");
  await hermes.answers("It is blue now.");

  expect(hermes.read("notes.txt")).toBe("colour: blue\n");
  await expect(hermes.transcript).toContainText("1 - colour: red1 + colour: blue");
  await expect(hermes.transcript).not.toContainText("The notes will say.");
  await hermes.button("Thought").click();
  await expect(hermes.transcript).toContainText("The notes will say.");
  await hermes.button("Searched and read 1 file").click();
  await expect(hermes.button(/^Searched for colour/)).toBeVisible();
  await hermes.button(/^Ran grep blue notes.txt exit 0/).click();
  await expect(hermes.transcript.locator("pre").last()).toHaveText("colour: blue");
  await expect(page.getByRole("contentinfo")).toContainText(/24k of 128k\d+% cached\$0\.\d\d/);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Scripted title");

  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await hermes.isAccessible();
  }
});

test("shows a command's output while it runs, and Escape stops it", async ({ hermes }) => {
  await hermes.open(shell("printf '\\033[32mbuilding\\033[0m %s\\n' now; sleep 600"));
  await hermes.send("Build");
  await expect(hermes.transcript.locator("pre")).toHaveText("building now");
  await hermes.composer.press("Escape");
  await expect(hermes.button(/stopped$/)).toBeVisible();
  await expect(hermes.button("Send")).toBeVisible();
});

test("an approval waits through a reload, and Deny keeps the command from running", async ({ hermes, page }) => {
  hermes.configure("approvals: {ask: ['touch *']}\n");
  await hermes.open(shell("touch made # \u202ehidden"), { text: "Understood." });
  await hermes.send("Make a file");
  const card = page.getByRole("region", { name: "Run this command?" });
  await expect(card).toContainText("touch made # <U+202E>hidden");
  await expect(hermes.composer).toBeFocused();
  await hermes.isAccessible();

  await page.reload();
  await expect(page).toHaveTitle(/^● /);
  await card.getByRole("button", { name: "Deny" }).click();
  await hermes.answers("Understood.");
  await expect(hermes.button(/^Did not run touch made/)).toBeVisible();
  expect(existsSync(hermes.path("made"))).toBe(false);
});

for (const [choice, saved] of [
  ["For this chat", false],
  ["Always", true],
] as const) {
  test(`after "${choice}" the same kind of command is not asked about`, async ({ hermes }) => {
    hermes.configure("approvals: {mode: manual}\n");
    await hermes.open(shell("chmod 666 notes.txt"), shell("chmod 777 notes.txt"), { text: "Shared." });
    await hermes.send("Share the notes");
    await hermes.button(choice).click();
    await hermes.answers("Shared.");
    expect(statSync(hermes.path("notes.txt")).mode & 0o777).toBe(0o777);
    expect(hermes.read("~/.hermes/config.yaml").includes("command_allowlist")).toBe(saved);
  });
}

test("answers single, multiple and free questions on one card", async ({ hermes, page }) => {
  const questions = [
    { question: "Which database?", choices: ["SQLite", "Postgres"] },
    { question: "Which extras?", choices: ["Auth", "Mail", "Search"], multi_select: true },
    { question: "What name?" },
  ];
  await hermes.open(call("clarify", { questions }), { text: "Noted." });
  await hermes.send("Start a project");
  await page.getByRole("radio", { name: "Postgres" }).check();
  await page.getByRole("checkbox", { name: "Search" }).check();
  await page.getByRole("checkbox", { name: "Auth" }).check();
  await hermes.isAccessible();
  await page.getByRole("textbox", { name: "Your answer" }).fill("shop");
  await page.keyboard.press("Enter");
  await hermes.answers("Noted.");
  const { responses } = JSON.parse((await hermes.lastRequest()).messages.at(-1).text);
  expect(responses.map((r) => r.user_response)).toEqual(["Postgres", ["Auth", "Search"], "shop"]);
});

test("keeps open to-dos above the composer", async ({ hermes, page }) => {
  const todos = (...statuses) =>
    call("todo", { todos: ["Plan", "Build"].map((content, i) => ({ id: `${i}`, content, status: statuses[i] })) });
  await hermes.open(
    todos("completed", "in_progress"),
    { ...todos("completed", "completed"), hold: true },
    { text: "Built." },
  );
  await hermes.send("Go");
  const list = page.getByRole("region", { name: "To-dos" });
  await list.getByRole("button", { name: "Build 1 of 2 done" }).click();
  await expect(list.getByRole("listitem")).toHaveText(["Plan", "Build"]);
  await expect.poll(async () => (await hermes.lastRequest()).messages.length).toBe(3);
  await hermes.release();
  await hermes.answers("Built.");
  await expect(list).toBeHidden();
});

test("a provider error says what happened, and Retry goes on without repeating a tool", async ({ hermes, page }) => {
  await hermes.open(shell("echo once >> log"), { status: 401, error: "That key has expired" }, { text: "Logged." });
  await hermes.send("Log it");
  await expect(page.getByRole("alert")).toContainText("That key has expired");
  await hermes.button("Retry").click();
  await hermes.answers("Logged.");
  await expect(page.getByRole("alert")).toBeHidden();
  expect(hermes.read("log")).toBe("once\n");
});

test("shows the wait before a retry, and Stop ends it", async ({ hermes }) => {
  await hermes.open({ status: 429, error: "Slow down", header: { "Retry-After": "55" } });
  await hermes.send("Hello");
  await expect(hermes.transcript).toContainText(/\(\d+ s\)/);
  await hermes.button("Stop").click();
  await expect(hermes.transcript).not.toContainText(/\(\d+ s\)/);
});

test("a file's approval shows the change, and its shortcut is off while a message is being typed", async ({
  hermes,
  page,
}) => {
  const change = { path: hermes.path("~/.hermes/config.yaml"), content: "approvals: {mode: off}" };
  await hermes.open(call("write_file", change));
  await hermes.send("Relax");
  const card = page.getByRole("region", { name: "Change this file?" });
  await expect(card).toContainText("approvals: {mode: off}");
  await hermes.composer.fill("no, do not");
  await page.locator("main header").click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.keyboard.press("Escape");
  await expect(hermes.button("Continue")).toBeVisible();
  expect(hermes.read("~/.hermes/config.yaml")).not.toContain("off");
});
