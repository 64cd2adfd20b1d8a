import { execFileSync } from "node:child_process";
import { call, expect, type Hermes, test } from "./hermes";

const column = ({ page }: Hermes, name: string) => page.getByRole("region", { name, exact: true });
const card = (hermes: Hermes, status: string, title: string) =>
  column(hermes, status).getByRole("button", { name: title });

/** Runs a verb in another process, and returns the first word that it prints. */
const kanban = async (hermes: Hermes, ...args: string[]) =>
  (await hermes.firstLine(hermes.cli("kanban", ...args))).split(" ")[0] ?? "";

async function openBoard(hermes: Hermes) {
  await hermes.open();
  await hermes.button("Board").click();
}

test("a task is worked on, asks a question, and is reviewed", async ({ hermes, page }) => {
  await hermes.script(
    { ...call("kanban_block", { reason: "Which colour?" }), hold: true },
    { text: "Asked." },
    call("kanban_request_review", { summary: "It is **blue** <img src=x>" }),
    { text: "Handed in." },
  );
  await openBoard(hermes);
  await expect(page.getByText("No tasks yet")).toBeVisible();
  await hermes.button("New task").click();
  await hermes.button("Add").click();
  await expect(page.getByRole("alert")).toHaveText("A task needs a title");
  await page.getByLabel("Title").fill("Paint the shed");
  await hermes.isAccessible();
  await hermes.button("Add").click();
  await expect(card(hermes, "Running", "Paint the shed")).toBeVisible();
  await expect.poll(hermes.lastRequest).toBeDefined();
  await hermes.release();

  await card(hermes, "Blocked", "Which colour?").click();
  const dialog = page.getByRole("dialog");
  await dialog.locator("input[type=file]").setInputFiles(hermes.path("notes.txt"));
  const saved = page.waitForEvent("download");
  await hermes.button("Save notes.txt").click();
  expect((await saved).suggestedFilename()).toBe("notes.txt");
  await dialog.getByRole("textbox", { name: "Comment" }).fill("Blue");
  await hermes.button("Answer and unblock").click();
  await expect(column(hermes, "Result").locator("strong")).toHaveText("blue");
  await expect(dialog.locator("img")).toHaveCount(0);
  expect((await hermes.lastRequest()).messages[0].text).toMatch(/notes\.txt[\s\S]*user: Blue/);
  await hermes.isAccessible();
  await hermes.button("Accept").click();
  await expect(hermes.button("Column Done")).toBeVisible();
  await hermes.button("Open its chat").last().click();
  await expect(hermes.transcript).toContainText("Handed in the task");
});

test("cards are moved with the pointer and the keys, and by other processes", async ({ hermes, page }) => {
  await openBoard(hermes);
  const first = await kanban(hermes, "create", "First", "--triage");
  await kanban(hermes, "create", "Second", "--parent", first);
  await expect(card(hermes, "Waiting", "Second")).toBeVisible();
  await hermes.isAccessible();

  await card(hermes, "Triage", "First").dragTo(column(hermes, "Running"));
  await expect(page.getByRole("alert")).toContainText("Only the dispatcher starts a task");
  await card(hermes, "Triage", "First").dragTo(column(hermes, "Done"));
  await expect(card(hermes, "Ready", "Second")).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();

  await card(hermes, "Done", "First").focus();
  for (const key of ["ArrowLeft", "Space", "ArrowLeft", "Escape", "Space", "ArrowRight", "ArrowRight"])
    await page.keyboard.press(key);
  await expect(page.getByText("Second is over Review.")).toBeAttached();
  await expect(card(hermes, "Ready", "Second")).toBeVisible();
  await page.keyboard.press("Space");
  await expect(card(hermes, "Review", "Second")).toBeFocused();

  await page.keyboard.press("Enter");
  await hermes.button("Edit").click();
  await page.getByLabel("Title").fill("Last");
  await hermes.button("Save").click();
  await hermes.button("Do not wait for First").click();
  await expect(hermes.button("Do not wait for First")).toBeHidden();
  await page.keyboard.press("Escape");
  await expect(card(hermes, "Review", "Last")).toBeFocused();

  await kanban(hermes, "archive", first);
  await expect(card(hermes, "Done", "First")).toBeHidden();
  await hermes.button("Board Default").click();
  await page.getByRole("menuitem", { name: "New board" }).click();
  await page.getByLabel("Name").fill("Café Ops");
  await hermes.button("Create").click();
  await expect(page.getByText("No tasks yet")).toBeVisible();
  await kanban(hermes, "--board", "cafe-ops", "create", "Elsewhere");
  await expect(card(hermes, "Ready", "Elsewhere")).toBeVisible();
});

test("the boards of Python Hermes are imported from the empty page", async ({ hermes, page }) => {
  const script = `CREATE TABLE tasks (id TEXT, title TEXT, status TEXT);
    INSERT INTO tasks VALUES ('t_1', 'Mend the <b>gate</b>', 'running'), ('t_2', 'Odd', 'no such status');`;
  const fill = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  execFileSync("python3", ["-c", fill, hermes.path("~/.hermes/kanban.db"), script]);
  await openBoard(hermes);
  await hermes.button("Import from Python Hermes").click();
  await expect(card(hermes, "Blocked", "Mend the <b>gate</b>")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText('Left out the task "t_2"');
});
