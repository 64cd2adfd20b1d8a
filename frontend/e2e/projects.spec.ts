import { call, expect, shell, test } from "./hermes";

test("makes, edits and deletes a project, and moves a chat into it", async ({ hermes, page }) => {
  hermes.write("~/web/AGENTS.md", "Use tabs.");
  hermes.write("~/api/main.go", "package main");
  await hermes.store("Old chat", 4);
  await hermes.open({ text: "Noted." });
  const dialog = page.getByRole("dialog");
  const folders = dialog.getByRole("textbox", { name: "Folders" });

  await hermes.button("New project").click();
  await dialog.getByRole("textbox", { name: "Name" }).fill("Shop");
  for (const path of ["~/api", "~/gone", "~/web"]) {
    await folders.fill(path);
    await folders.press("Enter");
  }
  await hermes.button("Save").click();
  await expect(dialog.getByRole("alert")).toContainText("There is no folder");
  await hermes.isAccessible();
  await hermes.button("Remove ~/gone").click();
  await hermes.button("Start in ~/web").click();
  await hermes.button("Save").click();
  await expect(page.getByRole("main")).toContainText("~/web");
  await hermes.send("Hello");
  await hermes.answers("Noted.");
  expect(JSON.stringify(await hermes.lastRequest())).toContain("Use tabs.");

  await hermes.button("Actions for Old chat").click();
  await page.getByRole("menuitem", { name: "Move to" }).press("ArrowRight");
  await page.getByRole("menuitem", { name: "Shop" }).press("Enter");
  await expect(hermes.chats.getByRole("heading")).toHaveText(["Shop"]);

  await hermes.button("Edit the project Shop").click();
  await hermes.button("Delete").click();
  await hermes.button("Delete the project").click();
  await expect(hermes.chats.getByRole("heading")).toHaveText(["web"]);
  await expect(hermes.chats.getByRole("listitem")).toHaveCount(2);
});

test("the agent's project shows in the sidebar", async ({ hermes }) => {
  hermes.write("~/garden/seeds.txt", "");
  await hermes.open(call("project_create", { name: "Garden", path: "~/garden" }), shell("ls"), { text: "Moved." });
  await hermes.send("Make this a project");
  await hermes.answers("Moved.");
  await expect(hermes.chats.getByRole("heading")).toHaveText(["Garden"]);
  expect(JSON.stringify(await hermes.lastRequest())).toContain("seeds.txt");
});
