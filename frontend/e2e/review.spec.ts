import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { call, expect, type Hermes, shell, test } from "./hermes";

const numbered = (n: number) => Array.from({ length: n }, (_, i) => `line ${i + 1}\n`).join("");

/** Makes the project a repository with one commit, and returns what runs git in it. */
function repository(hermes: Hermes) {
  const env = { PATH: process.env.PATH, HOME: hermes.home, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: hermes.path(""), env, encoding: "utf8" }).trimEnd();
  hermes.write("~/.gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n");
  hermes.write("src/long.txt", numbered(40));
  git("init", "-q", "-b", "main");
  git("add", ".");
  git("commit", "-qm", "Start");
  return git;
}

/** Leaves Hermes only these programs, so that a gh on this machine is never the one that runs. */
function onlyPrograms(hermes: Hermes, ...names: string[]) {
  mkdirSync(hermes.path("~/bin"));
  for (const name of names) {
    const found = process.env.PATH?.split(delimiter).find((dir) => existsSync(`${dir}/${name}`));
    symlinkSync(`${found}/${name}`, hermes.path(`~/bin/${name}`));
  }
  hermes.write("~/.profile", `PATH=${hermes.path("~/bin")}\n`);
  hermes.env.PATH = hermes.path("~/bin");
}

const paneOf = (hermes: Hermes) => hermes.page.getByRole("region", { name: "Review" });

test("shows the last turn, the chat and the tree; comments, stages, reverts and commits", async ({ hermes, page }) => {
  const git = repository(hermes);
  const pane = paneOf(hermes);
  await hermes.open(
    call("patch", { path: "notes.txt", old_string: "red", new_string: "blue" }),
    { text: "Blue." },
    shell("echo '<b>made</b>' > made.txt"),
    { text: "Made." },
  );
  await expect(page.locator("main header")).toContainText("main");
  await hermes.send("Make it blue");
  await hermes.answers("Blue.");
  await hermes.send("Make a file");
  await hermes.answers("Made.");

  await hermes.button("main · 2 changes").click();
  await expect(hermes.button("Working tree")).toBeFocused();
  await expect(hermes.button("Review 2")).toBeVisible();
  await expect(pane).toContainText("1 -colour: red1 +colour: blue");
  hermes.write("src/long.txt", numbered(40).replace("line 3\n", "three\n").replace("line 30\n", "thirty\n"));
  await expect(pane).toContainText("thirty"); // with no turn, click or focus to tell of it
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await hermes.isAccessible();
  }

  await hermes.button("Last turn").click();
  await expect(pane).toContainText("Hermes changed 1 file");
  await expect(pane).toContainText("<b>made</b>");
  await hermes.button("This chat").click();
  await expect(pane).toContainText("Hermes changed 2 files");
  await expect(pane).toContainText("colour: blue");
  await expect(pane).not.toContainText("long.txt");

  await pane.getByRole("button", { name: /^notes.txt/ }).focus();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("Why not green?");
  await hermes.isAccessible();
  await page.keyboard.press("Enter");
  await expect(hermes.composer).toHaveValue("notes.txt:1\n```diff\n+colour: blue\n```\nWhy not green?");
  await expect(hermes.button("Comment on added line 1").last()).toBeFocused();

  await hermes.button("Revert made.txt").click();
  await hermes.button("Cancel").click();
  expect(existsSync(hermes.path("made.txt"))).toBe(true);
  await hermes.button("Revert made.txt").click();
  await hermes.button("Revert").click();
  await expect(pane).toContainText("Hermes changed 1 file");
  expect(existsSync(hermes.path("made.txt"))).toBe(false);

  await hermes.button("Working tree").click();
  await hermes.button("Revert the part of src/long.txt from line 27").click();
  await hermes.isAccessible();
  await hermes.button("Revert").click();
  await expect(pane).not.toContainText("thirty");
  expect(hermes.read("src/long.txt")).toBe(numbered(40).replace("line 3\n", "three\n"));
  await hermes.button("Undo the revert").click();
  await hermes.button("Stage the part of src/long.txt from line 27").click();
  await hermes.button("Stage notes.txt").click();
  await expect(hermes.button("Unstage notes.txt")).toBeVisible();
  expect(git("status", "--short")).toBe("M  notes.txt\nMM src/long.txt");

  await hermes.script({ bare: true, text: "```\nTurn the notes blue\n```" });
  await hermes.button("Write the message for me").click();
  const message = page.getByRole("textbox", { name: "Commit message" });
  await expect(message).toHaveValue("Turn the notes blue");
  await page.keyboard.press("Control+g");
  await page.keyboard.press("Control+g");
  await expect(hermes.button("Working tree")).toBeFocused();
  await message.press("Control+Enter");
  await expect(pane).toContainText(/Committed \w{7}/);
  await expect(hermes.button("main · 1 change")).toBeVisible();
  expect(git("show", "--format=%s", "--shortstat")).toMatch(/^Turn the notes blue\s+2 files changed, 2 insertions/);
  await expect(hermes.button("Push")).toBeDisabled();
  await expect(pane).toContainText("There is no remote");

  git("switch", "-qc", "elsewhere");
  await expect(hermes.button("elsewhere · 1 change")).toBeVisible();
  await hermes.send("/diff");
  await expect(hermes.note).toContainText("-line 3+three");
  await hermes.isAccessible();
});

test("pushes, and opens a pull request once there is a gh", async ({ hermes, page }) => {
  const git = repository(hermes);
  const pane = paneOf(hermes);
  git("init", "-q", "--bare", hermes.path("~/remote.git"));
  git("remote", "add", "origin", hermes.path("~/remote.git"));
  onlyPrograms(hermes, "git", "cat");
  hermes.write(".git/hooks/pre-commit", "#!/bin/sh\n[ -e ~/clean ] || { echo 'lint: 3 problems'; exit 1; }\n");
  chmodSync(hermes.path(".git/hooks/pre-commit"), 0o755);
  await hermes.open();
  await page.keyboard.press("Control+g");
  await expect(pane).toContainText("Nothing to commit");
  await hermes.button("Push").click();
  await expect(pane).toContainText("Pushed to origin/main.");

  hermes.write("notes.txt", "colour: green\n");
  await page.getByRole("textbox", { name: "Commit message" }).fill("Go green");
  await hermes.button("Commit all").click();
  await expect(pane.getByRole("alert")).toContainText("lint: 3 problems");
  hermes.write("~/clean", "");
  await hermes.button("Commit staged").click();
  await expect(hermes.button("main · 1 to push")).toBeVisible();

  await hermes.button("Pull request").click();
  await expect(page.getByRole("dialog")).toContainText("Pull requests need gh");
  await hermes.button("Close").click();
  hermes.write(
    "~/bin/gh",
    '#!/bin/sh\n[ $1 = pr ] || exit 0\n{ echo "$@"; cat; } > ~/asked\necho https://example.com/pull/7\n',
  );
  chmodSync(hermes.path("~/bin/gh"), 0o755);
  await hermes.button("Look again").click();
  await hermes.button("Pull request").click();
  await expect(page.getByRole("textbox", { name: "Title" })).toHaveValue("Go green");
  await expect(hermes.button("Push and open")).toBeDisabled();
  await page.getByRole("textbox", { name: "New branch" }).fill("green");
  await page.getByRole("textbox", { name: "Description" }).fill("It is $(calmer).");
  await page.getByRole("checkbox", { name: "Draft" }).check();
  await hermes.isAccessible();
  await hermes.button("Push and open").click();
  await expect(pane.getByRole("link")).toHaveAttribute("href", "https://example.com/pull/7");
  expect(hermes.read("~/asked")).toBe("pr create --title=Go green --body-file=- --draft\nIt is $(calmer).");
  expect(git("-C", hermes.path("~/remote.git"), "branch", "--format=%(refname:short) %(subject)")).toBe(
    "green Go green\nmain Start",
  );
});

test("draws only what is in view of large diffs, and keeps its place while hidden", async ({ hermes, page }) => {
  repository(hermes);
  const pane = paneOf(hermes);
  hermes.write("a.bin", "\0\u0001");
  hermes.write("b.min.js", "x=1;".repeat(100_000));
  hermes.write("c.csv", numbered(200_000));
  hermes.write("d.txt", numbered(50_000));
  for (let i = 0; i < 500; i++) hermes.write(`many/${i}.txt`, `file ${i}\n`);
  await page.setViewportSize({ width: 900, height: 600 });
  await hermes.open();
  await hermes.button("main · 504 changes").click();
  await expect(pane).toContainText("This is a binary file.");
  await expect(pane).toContainText("and 399000 more characters");
  await pane.getByRole("button", { name: /^b.min.js/ }).click();
  await pane.getByRole("button", { name: /^c.csv/ }).click();
  await expect(pane).toContainText("too large to show");
  await hermes.button("d.txt new +50000").click();
  await expect(pane).toContainText("line 2");
  const list = pane.getByRole("group", { name: "Changed files" });
  await list.evaluate((element) => element.scrollTo(0, 18 * 25_000));
  await expect(pane).toContainText("line 25000");
  expect(await list.getByRole("button").count()).toBeLessThan(200);
  await hermes.button("Preview").click();
  await hermes.button("Review 504").click();
  await expect(list.getByText("line 25000")).toBeInViewport();
});

test("says what is missing without a repository, and without git", async ({ hermes, page }) => {
  const pane = paneOf(hermes);
  onlyPrograms(hermes);
  await hermes.open(call("write_file", { path: "new.txt", content: "hello\n" }), { text: "Written." });
  await page.keyboard.press("Control+g");
  await expect(pane).toContainText("No changes in this chat");
  await hermes.send("Write");
  await hermes.answers("Written.");
  await expect(pane).toContainText("1 +hello");
  await expect(hermes.button("Review 1")).toBeVisible();
  await expect(hermes.composer).toBeFocused();
  await hermes.button("Open new.txt").click();
  await expect(page.locator(".cm-content")).toHaveText("hello");
  await hermes.button("Review 1").click();
  await hermes.button("Working tree").click();
  await expect(pane).toContainText("This folder is not in a git repository");
  await hermes.isAccessible();
  repository(hermes);
  await hermes.button("Look again").click();
  await expect(pane).toContainText("Git is not installed");
});

test("a file's name stays whole beside a long folder, and if it is not Unicode", async ({ hermes, page }) => {
  test.skip(process.platform !== "linux", "other systems refuse such a name");
  hermes.write(`${"a-long-folder/".repeat(12)}validate.ts`, "text\n");
  writeFileSync(Buffer.from(hermes.path("café.txt"), "latin1"), "text\n");
  execFileSync("git", ["init", "--quiet"], { cwd: hermes.path("") });
  await hermes.open();
  await page.keyboard.press("Control+g");
  await expect(page.getByText('"caf\\xe9.txt"', { exact: true })).toBeVisible();
  const cut = await page.getByText("validate.ts", { exact: true }).evaluate((name) => {
    const text = new Range();
    text.selectNodeContents(name);
    return text.getBoundingClientRect().width - name.getBoundingClientRect().width;
  });
  expect(cut).toBeLessThan(0.01);
});
