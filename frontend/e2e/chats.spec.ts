import { once } from "node:events";
import { call, expect, test } from "./hermes";

test("runs several chats at once, marks them, and keeps each one's draft", async ({ hermes, page }) => {
  await hermes.open(
    { when: "slow", withTools: true, text: "Slowly.", hold: true },
    { when: "curious", ...call("clarify", { question: "Why?" }) },
  );
  await hermes.send("slow");
  await hermes.composer.fill("half a thought");
  await expect(hermes.transcript).toContainText("Slowly.");
  await hermes.button(/^New chat Ctrl/).click();
  await expect(hermes.composer).toHaveValue("");
  await hermes.send("curious");
  await expect(hermes.button("curious Waiting for you")).toBeVisible();

  await hermes.button("slow Running").click();
  await expect(hermes.composer).toHaveValue("half a thought");
  await expect(hermes.transcript).toContainText("Slowly.");
  await hermes.release();
  await expect(hermes.chats.getByRole("img", { name: "Running" })).toBeHidden();
  await hermes.button("curious Waiting for you").click();
  await expect(page.getByRole("group", { name: "Why?" })).toBeVisible();
});

test("renames, pins and deletes a chat", async ({ hermes, page }) => {
  await hermes.open({ text: "Hi." });
  await hermes.send("Hello");
  const choose = async (chat, action) => {
    await hermes.button(`Actions for ${chat}`).click();
    await page.getByRole("menuitem", { name: action }).click();
  };
  await choose("Scripted title", "Rename");
  await expect(page.getByRole("textbox", { name: "Title" })).toBeFocused();
  await page.keyboard.type("Greetings");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Greetings");

  await choose("Greetings", "Pin");
  await expect(hermes.chats.getByRole("heading")).toHaveText(["Pinned"]);

  await choose("Greetings", "Delete");
  await hermes.isAccessible();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(hermes.chats).toContainText("Your chats will be listed here.");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("New chat");
  await expect(hermes.composer).toBeFocused();
});

test("starts a chat in another folder", async ({ hermes, page }) => {
  hermes.write("~/garden/AGENTS.md", "Water the ferns.");
  await hermes.open({ text: "Watered." });
  await hermes.button("Choose another folder").click();
  await page.getByRole("textbox", { name: "Folder" }).fill("~/nowhere");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("There is no folder");
  await page.getByRole("textbox", { name: "Folder" }).fill("~/garden");
  await page.keyboard.press("Enter");
  await expect(hermes.composer).toBeFocused();
  await hermes.send("Go");
  await hermes.answers("Watered.");
  await expect(hermes.chats.getByRole("heading")).toHaveText(["garden"]);
  expect((await hermes.lastRequest()).system).toContain("Water the ferns.");
});

test("watches and then resumes a chat that runs in a pipe", async ({ hermes }) => {
  await hermes.open({ text: "From the pipe.", hold: true }, { text: "From the window." });
  const pipe = hermes.cli("chat", "-Q", "-q", "piped");
  await hermes.button("piped Running").click();
  await expect(hermes.transcript).toContainText("From the pipe.");
  await Promise.all([once(pipe, "exit"), hermes.release()]);
  await expect(hermes.button("Send")).toBeVisible();
  await hermes.send("and on");
  await hermes.answers("From the window.");
  expect((await hermes.lastRequest()).messages.map((m) => m.text)).toEqual(["piped", "From the pipe.", "and on"]);
});

test("says when the program has gone, and keeps what was typed", async ({ hermes, page }) => {
  await hermes.open();
  expect(page.url()).not.toContain("token");
  hermes.dashboard.kill();
  await expect(page.getByRole("alert")).toContainText("The connection to Hermes is lost");
  await hermes.send("Anyone there?");
  await expect(hermes.note).toContainText("not connected");
  await expect(hermes.composer).toHaveValue("Anyone there?");
});

test("marks a chat whose turn failed", async ({ hermes }) => {
  await hermes.open({ status: 402, error: "Out of credit" });
  await hermes.send("Hello");
  await expect(hermes.button("Hello Failed")).toBeVisible();
});
