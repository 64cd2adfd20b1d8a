import menus from "../src/app/menus.json" with { type: "json" };
import { expect, test } from "./hermes";

test("the palette reaches every menu entry, chats and commands", async ({ hermes, page }) => {
  await hermes.store("Táx <b>return</b>", 4);
  await hermes.open();
  const palette = page.getByRole("dialog", { name: "Search and commands" });
  async function choose(query: string, label: string) {
    await page.keyboard.press("Control+k");
    await palette.getByRole("combobox").fill(query);
    await expect(palette.getByRole("option", { selected: true })).toContainText(label);
    await page.keyboard.press("Enter");
    await expect(palette).toBeHidden();
  }

  await page.keyboard.press("Control+k");
  for (const { label } of menus.flatMap((menu) => menu.actions)) await expect(palette).toContainText(label);
  await hermes.isAccessible();
  await page.keyboard.type("qqqq");
  await expect(palette).toContainText("Nothing matches");
  await page.keyboard.press("Escape");
  await expect(hermes.composer).toBeFocused();

  await choose("tax ret", "Táx <b>return</b>");
  await expect(hermes.transcript).toContainText("End 1.");
  await choose("dark", "Use the dark theme");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(22, 21, 20)");
  await choose("/title", "/title");
  await expect(hermes.composer).toHaveValue("/title ");
  await expect(hermes.composer).toBeFocused();

  // A draft does not become the command's argument.
  await hermes.composer.fill("half a\nthought");
  await choose("/title", "/title");
  await expect(hermes.composer).toHaveJSProperty("selectionStart", "/title ".length);
  await page.keyboard.type("Refund\n");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Refund");
  await expect(hermes.composer).toHaveValue("half a\nthought");
});

test("the shortcuts on the sheet are distinct, and move between chats", async ({ hermes, page }) => {
  await hermes.store("Older", 4);
  await hermes.store("Newer", 8);
  await hermes.open();
  await page.keyboard.press("Control+/");
  const sheet = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await expect(sheet).toContainText("Find in this chat");
  const keys = await sheet.locator("kbd").allTextContents();
  expect(keys).toEqual([...new Set(keys)]);
  await hermes.isAccessible();
  await page.keyboard.press("Escape");
  await expect(hermes.composer).toBeFocused();

  for (const [key, title] of [
    ["]", "Newer"],
    ["]", "Older"],
    ["[", "Newer"],
  ]) {
    await page.keyboard.press(`Control+${key}`);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
  }
});

test("the layout and the drafts outlive a restart", async ({ hermes, page }) => {
  await hermes.store("Plans", 4);
  await hermes.open();
  await hermes.composer.fill("never sent");
  await hermes.button(/^Plans/).click();
  await expect(hermes.transcript).toContainText("End 1.");
  await page.keyboard.press("Control+e");
  await expect(page.locator("[data-pane=files]")).toBeVisible();
  await page.getByRole("separator", { name: "Width of the chat list" }).press("ArrowRight");
  const width = async () => Math.round((await hermes.chats.boundingBox()).width);
  await expect.poll(width).toBeGreaterThan(240);
  const widened = await width();
  await hermes.composer.fill("half a");
  await expect.poll(hermes.remembered).toContain("half a");
  await hermes.composer.fill("half a plan"); // which is saved only after all that came before it
  await expect.poll(hermes.remembered).toContain("half a plan");

  await hermes.stop();
  await hermes.visit();
  await expect(hermes.composer).toHaveValue("never sent");
  await expect(page.locator("[data-pane=files]")).toBeVisible();
  await expect.poll(width).toBe(widened);
  await hermes.button(/^Plans/).click();
  await expect(hermes.composer).toHaveValue("half a plan");
  await hermes.composer.pressSequentially(" more");
  await expect(hermes.composer).toHaveValue("half a plan more");
});

test("a message that was sent does not come back as a draft", async ({ hermes, page }) => {
  await page.clock.install();
  await hermes.open({ text: "Done." });
  await hermes.composer.fill("Go on");
  await expect.poll(hermes.remembered).toContain("Go on");
  await page.clock.pauseAt(Date.now() + 60_000); // so that nothing is saved by a timer
  await hermes.composer.press("Enter");
  await expect.poll(hermes.remembered).not.toContain("Go on");
  await hermes.stop();
  await page.clock.resume();
  await hermes.visit();
  await expect(hermes.composer).toBeFocused();
  await expect(hermes.composer).toHaveValue("");
});

test("in a narrow window the chat list and the panes take turns", async ({ hermes, page }) => {
  await hermes.open();
  await page.keyboard.press("Control+e");
  const files = page.locator("[data-pane=files]");
  await expect(files).toBeVisible();
  await page.setViewportSize({ width: 640, height: 480 });
  await expect(hermes.chats).toBeHidden();
  await expect(page.locator("[data-tour=panes]").getByRole("button").last()).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("Control+b");
  await expect(hermes.chats).toBeVisible();
  await expect(files).toBeHidden();
  await page.keyboard.press("Control+e");
  await expect(hermes.chats).toBeHidden();
  await page.setViewportSize({ width: 1100, height: 760 });
  await expect(hermes.chats).toBeVisible();
  await expect(files).toBeVisible();
  await expect.poll(async () => (await hermes.chats.boundingBox()).width).toBeLessThan(240);
});

test("finds what was said in another chat, and opens it there", async ({ hermes, page }) => {
  await hermes.store("Long", 400);
  await hermes.open();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill('"question 17"');
  await expect(page.getByRole("option")).toHaveText([/Messages.*Question 17\..*Long/]);
  await hermes.isAccessible();
  await page.keyboard.press("Enter");
  await expect(hermes.transcript.getByText("Question 17.")).toBeInViewport();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("step3 make");
  await page.getByRole("option", { name: /Messages/ }).click();
  await expect(page.getByRole("textbox", { name: "Find in this chat" })).toHaveValue(/^step3/);
  await expect(hermes.transcript.getByText(/^make step3/).first()).toBeAttached();
});
