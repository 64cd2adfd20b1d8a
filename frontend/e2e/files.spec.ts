import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./hermes";

const pane = (page: Page) => page.getByRole("region", { name: "Files" });
const tree = (page: Page) => page.getByRole("tree", { name: "Files" });
const items = (page: Page) => tree(page).getByRole("treeitem");
const selected = (page: Page) => tree(page).getByRole("treeitem", { selected: true });
const editor = (page: Page, name: string) => pane(page).getByRole("textbox", { name, exact: true });
const unsaved = (page: Page) => pane(page).getByRole("img", { name: "Unsaved" });

async function goTo(page: Page, query: string) {
  await page.keyboard.press("ControlOrMeta+p");
  await expect(page.getByRole("combobox", { name: "Go to a file" })).toBeFocused();
  await page.keyboard.insertText(query);
  await page.keyboard.press("Enter");
}

test("the tree is live, leaves out what is ignored, and works from the keyboard", async ({ hermes, page }) => {
  hermes.write(".gitignore", "dist/\r\n*.log\r\n");
  for (const name of ["dist/app.js", "src/<b>.ts", "src/run.log"]) hermes.write(name, "text\n");
  await hermes.open();
  await page.keyboard.press("ControlOrMeta+e");
  await expect(tree(page)).toBeFocused();
  await expect(items(page)).toHaveText(["src", ".gitignore", "notes.txt"]);
  await page.keyboard.press("ArrowRight");
  await expect(items(page)).toHaveText(["src", "<b>.ts", ".gitignore", "notes.txt"]);
  await hermes.isAccessible();

  hermes.write("src/new.ts", "");
  rmSync(hermes.path("notes.txt"));
  hermes.write(".gitignore", "dist/\n");
  await expect(items(page)).toHaveText(["src", "<b>.ts", "new.ts", "run.log", ".gitignore"]);
  await page.keyboard.press("r");
  await expect(selected(page)).toHaveText("run.log");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("@");
  await expect(hermes.composer).toHaveValue("@src/ ");

  await hermes.button("Options of the tree").click();
  await page.getByRole("menuitemcheckbox", { name: "Show ignored files" }).click();
  await expect(items(page).first()).toHaveText("dist");
  await items(page).getByText("<b>.ts").click();
  await expect(editor(page, "<b>.ts")).toBeFocused();
  await hermes.isAccessible();
});

test("every folder of the project is a root, as it is switched and edited", async ({ hermes, page }) => {
  hermes.write("~/api/server.go", "package main\n");
  hermes.write("~/site/index.html", "");
  const [app, api, site] = ["", "~/api", "~/site"].map(hermes.path);
  await hermes.open({ text: "Seen." });
  await page.keyboard.press("ControlOrMeta+e");
  await expect(page.locator('[data-tour="files"]').getByRole("treeitem")).toHaveText(["notes.txt"]);
  // What the project dialog calls.
  const save = (project: object) => page.evaluate(`go.bridge.Projects.Save(${JSON.stringify(project)})`);
  const shop = (await save({ name: "Shop", folders: [api, site] })) as object;
  await hermes.send("/project Shop");
  await expect(items(page)).toHaveText(["api", "server.go", "site", "index.html"]);
  await save({ ...shop, folders: [api, app] });
  await expect(items(page)).toHaveText(["api", "server.go", "project", "notes.txt"]);
  await hermes.isAccessible();

  await goTo(page, "project/no");
  await expect(editor(page, "notes.txt")).toBeFocused();
  await hermes.button("Mention in chat").click();
  await page.keyboard.press("Enter");
  await hermes.answers("Seen.");
  expect((await hermes.lastRequest()).messages[0].text).toContain("1|colour: red");
});

test("a folder of 5,000 files draws only a screenful", async ({ hermes, page }) => {
  mkdirSync(hermes.path("many"));
  for (let i = 0; i < 5000; i++) writeFileSync(hermes.path(`many/${String(i).padStart(4, "0")}.txt`), "");
  await hermes.open();
  await page.keyboard.press("ControlOrMeta+e");
  await items(page).getByText("many").click();
  await expect(items(page).nth(1)).toHaveAttribute("aria-setsize", "5000");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowUp");
  await expect(selected(page)).toHaveText("4999.txt");
  await expect(selected(page)).toBeInViewport();
  expect(await items(page).count()).toBeLessThan(100);
  await goTo(page, "3141");
  await expect(editor(page, "3141.txt")).toBeFocused();
});

test("saving keeps the file's format, and edits outlast everything but Discard", async ({ hermes, page }) => {
  hermes.write("bin/run me.py", "\ufeffimport os\r\nprint(1)\r\n");
  chmodSync(hermes.path("bin/run me.py"), 0o750);
  await hermes.open();
  await goTo(page, "runme:2");
  const script = editor(page, "run me.py");
  await expect(script).toBeFocused();
  await expect(script.locator(".tok-keyword")).toHaveText("import");
  await page.keyboard.type("# é\n");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(unsaved(page)).toBeHidden();
  expect(hermes.read("bin/run me.py")).toBe("\ufeffimport os\r\n# é\r\nprint(1)\r\n");
  expect(statSync(hermes.path("bin/run me.py")).mode & 0o777).toBe(0o750);

  await page.keyboard.type("kept");
  await goTo(page, "notes");
  await expect(editor(page, "notes.txt")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("red");
  await expect(pane(page).locator(".cm-searchMatch")).toHaveText("red");
  await hermes.isAccessible();
  await page.keyboard.press("ControlOrMeta+e");
  await page.keyboard.press("ControlOrMeta+n");
  await page.keyboard.press("ControlOrMeta+e");
  await hermes.button("Unsaved run me.py").click();
  await expect(script).toContainText("keptprint(1)");
  await page.reload();
  await expect(script).toContainText("keptprint(1)");

  await hermes.button("Close run me.py").click();
  await hermes.button("Discard").click();
  await expect(editor(page, "notes.txt")).toBeFocused();
  expect(hermes.read("bin/run me.py")).not.toContain("kept");
});

test("outside changes reload a clean file, and never lose or overwrite edits", async ({ hermes, page }) => {
  await hermes.open();
  await goTo(page, "notes");
  const notes = editor(page, "notes.txt");
  await expect(notes).toBeFocused();
  hermes.write("swap", "colour: green\n");
  renameSync(hermes.path("swap"), hermes.path("notes.txt"));
  await expect(notes).toHaveText("colour: green");

  await page.keyboard.type("my ");
  hermes.write("notes.txt", "colour: blue\n");
  await expect(pane(page).getByRole("alert")).toContainText("changed on disk");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(pane(page)).toContainText("so it was not saved");
  expect(hermes.read("notes.txt")).toBe("colour: blue\n");
  await hermes.isAccessible();
  await hermes.button("Reload from disk").click();
  await expect(notes).toHaveText("colour: blue");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(notes).toHaveText("my colour: green");

  rmSync(hermes.path("notes.txt"));
  await expect(pane(page).getByRole("alert")).toContainText("was deleted");
  expect(existsSync(hermes.path("notes.txt"))).toBe(false);
  await hermes.button("Save it again").click();
  await expect(unsaved(page)).toBeHidden();
  expect(hermes.read("notes.txt")).toBe("my colour: green\n");
});

test("images show, and what cannot be edited says why", async ({ hermes, page }) => {
  await hermes.open();
  writeFileSync(hermes.path("shot.png"), await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 30 } }));
  writeFileSync(hermes.path("program"), readFileSync(hermes.path("shot.png")));
  symlinkSync(hermes.path("~/.hermes/hermes.db"), hermes.path("innocent.txt"));
  await goTo(page, "shot");
  await expect(pane(page).getByRole("img", { name: "shot.png" })).toHaveJSProperty("naturalWidth", 40);
  await goTo(page, "program");
  await expect(pane(page)).toContainText("This file is binary");
  await goTo(page, "innocent");
  await expect(pane(page).getByRole("alert")).toContainText("live databases");
  await hermes.isAccessible();

  await goTo(page, "notes");
  await expect(editor(page, "notes.txt")).toBeFocused();
  await page.keyboard.press("Shift+ArrowDown");
  await hermes.button("Mention in chat").click();
  await expect(hermes.composer).toHaveValue("@notes.txt:1 ");
  await hermes.button("Open in preview").click();
  await expect(page.locator('[data-pane="preview"]')).toContainText("colour: red");
});

test("@ completes a path, and the file goes with the message", async ({ hermes, page }) => {
  hermes.write("my docs/plan b.md", "Retreat.\n");
  await hermes.open({ text: "Read." });
  const options = page.getByRole("listbox", { name: "Files" }).getByRole("option");
  await page.keyboard.type("Read  now");
  for (const _ of " now") await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("@myd");
  await expect(options).toHaveText(["my docs", "plan b.md my docs"]);
  await hermes.isAccessible();
  await hermes.composer.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await page.keyboard.press("Tab");
  await expect(hermes.composer).toHaveValue('Read @"my docs/ now');
  await page.keyboard.type("plan b");
  await page.keyboard.press("Enter");
  await expect(hermes.composer).toHaveValue('Read @"my docs/plan b.md" now');

  await page.keyboard.press("End");
  await page.keyboard.type(" @no");
  await expect(options.first()).toHaveText("notes.txt");
  await page.keyboard.press("Escape");
  await expect(options).toHaveCount(0);
  await page.keyboard.press("Enter");
  await hermes.answers("Read.");
  const { messages } = await hermes.lastRequest();
  expect(messages[0].text).toContain('Read @"my docs/plan b.md" now @no');
  expect(messages[0].text).toContain(`${hermes.path("my docs/plan b.md")} ==\\n1|Retreat.`);
  await hermes.button("Attached: plan b.md").click();
  await expect(hermes.transcript).toContainText("1|Retreat.");
});
