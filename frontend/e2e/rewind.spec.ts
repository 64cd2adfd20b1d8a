import { existsSync } from "node:fs";
import { call, expect, type Hermes, shell, test } from "./hermes";

async function askToRewind(hermes: Hermes, text: string) {
  const message = hermes.transcript.getByRole("article", { name: "You" }).filter({ hasText: text });
  await message.hover();
  await message.getByRole("button", { name: "Rewind to here" }).click();
  return hermes.page.getByRole("dialog");
}

test("rewinds files and chat, spares the user's edits, and is undone after a reload", async ({ hermes, page }) => {
  hermes.write("poem.txt", "one\ntwo\nthree\nfour\n");
  hermes.write("old.txt", "old\n");
  await hermes.open(
    { text: "Hello." },
    call("patch", { path: "poem.txt", old_string: "one", new_string: "ONE" }),
    shell("echo 'colour: blue' > notes.txt; mv old.txt new.txt"),
    { text: "Changed." },
  );
  await hermes.send("Greet me");
  await hermes.answers("Hello.");
  await hermes.send("Change things");
  await hermes.answers("Changed.");
  hermes.write("poem.txt", "ONE\ntwo\nthree\nmine\n");
  hermes.write("notes.txt", "colour: my own\n");

  const dialog = await askToRewind(hermes, "Change things");
  await expect(dialog).toContainText("Conflict: the same part has been edited since.");
  await expect(dialog.getByRole("checkbox", { name: "Overwrite notes.txt" })).not.toBeChecked();
  await hermes.button("Diff of notes.txt").click();
  await expect(dialog).toContainText("1 - colour: my own1 + colour: red");
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await hermes.isAccessible();
  }
  await hermes.button("Rewind").click();
  await expect(hermes.note).toContainText("Left notes.txt as it is");
  await expect(hermes.composer).toHaveValue("Change things");
  await expect(hermes.composer).toBeFocused();
  await expect(hermes.transcript).not.toContainText("Changed.");
  expect(["poem.txt", "notes.txt", "old.txt"].map(hermes.read)).toEqual([
    "one\ntwo\nthree\nmine\n",
    "colour: my own\n",
    "old\n",
  ]);
  expect(existsSync(hermes.path("new.txt"))).toBe(false);

  await page.reload();
  await expect(hermes.composer).toHaveValue("Change things");
  await hermes.button("Undo the rewind").click();
  await expect(hermes.transcript).toContainText("Changed.");
  await expect(hermes.composer).toHaveValue("");
  expect(["poem.txt", "new.txt"].map(hermes.read)).toEqual(["ONE\ntwo\nthree\nmine\n", "old\n"]);

  await askToRewind(hermes, "Change things");
  await dialog.getByRole("radio", { name: "Files only" }).check();
  await dialog.getByRole("checkbox", { name: "Overwrite notes.txt" }).check();
  await dialog.getByRole("checkbox", { name: "Put back poem.txt" }).uncheck();
  await hermes.button("Rewind").click();
  await expect(hermes.note).toHaveText("Put back notes.txt, old.txt. Deleted new.txt.");
  await expect(hermes.transcript).toContainText("Changed.");
  expect(["poem.txt", "notes.txt"].map(hermes.read)).toEqual(["ONE\ntwo\nthree\nmine\n", "colour: red\n"]);

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("undo");
  await expect(page.getByRole("option", { selected: true })).toContainText("Undo the last rewind");
  await page.keyboard.press("Enter");
  await expect(hermes.note).toHaveText("Put back new.txt, notes.txt. Deleted old.txt.");
});

test("rewinds the chat alone, and branches from a message", async ({ hermes, page }) => {
  await hermes.open({ text: "Hello." }, shell("echo blue > notes.txt"), { text: "Changed." });
  await hermes.send("Greet me");
  await hermes.answers("Hello.");
  await hermes.send("Change it");
  await hermes.answers("Changed.");

  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Scripted title");
  await askToRewind(hermes, "Change it");
  await hermes.button("Branch instead").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Scripted title (branch)");
  await expect(hermes.transcript).toContainText("Hello.");
  await expect(hermes.transcript).not.toContainText("Changed.");
  await expect(hermes.composer).toHaveValue("Change it");

  await hermes.chats.getByText("Scripted title", { exact: true }).click();
  await expect(hermes.transcript).toContainText("Changed.");
  const dialog = await askToRewind(hermes, "Greet me");
  await dialog.getByRole("radio", { name: "Chat only" }).check();
  await hermes.button("Rewind").click();
  await expect(page.getByText("What shall we work on?")).toBeVisible();
  expect(hermes.read("notes.txt")).toBe("blue\n");
  await hermes.send("/rollback 1");
  await expect(hermes.note).toContainText("Put back notes.txt.");
  expect(hermes.read("notes.txt")).toBe("colour: red\n");
});

test("a folder too large for checkpoints gets a notice, and the command runs", async ({ hermes }) => {
  hermes.configure("checkpoints: {max_total_size_mb: 1}\n");
  hermes.write("big.txt", "x".repeat(600_000));
  await hermes.open(shell("echo blue > notes.txt"), { text: "Changed." });
  await hermes.send("Change it");
  await hermes.answers("Changed.");
  await expect(hermes.note).toContainText("Commands get no checkpoints in");
  expect(hermes.read("notes.txt")).toBe("blue\n");
  await expect(await askToRewind(hermes, "Change it")).toContainText("There is no checkpoint for 1 step");
});
