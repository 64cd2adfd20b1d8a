import { readFile } from "node:fs/promises";
import { expect, test } from "./hermes";

test.beforeEach(async ({ hermes, page }) => {
  hermes.configure("  context_length: 1000000\n");
  await hermes.store("Long chat", 400);
  await hermes.open();
  await hermes.button(/^Long chat/).click();
  await expect(page.getByText("End 100.")).toBeInViewport();
});

test("earlier messages load even if the wheel is heard of only after it has reached the top", async ({
  hermes,
  page,
}) => {
  const height = () => hermes.transcript.evaluate((list) => list.scrollHeight);
  const before = await height();
  await expect(async () => {
    await hermes.transcript.evaluate((list) => {
      list.scrollTop = 0;
      list.dispatchEvent(new WheelEvent("wheel", { deltaY: -1 }));
    });
    expect(await height()).toBeGreaterThan(1.5 * before);
  }).toPass();
  await expect(page.getByRole("button", { name: "Latest" })).toBeVisible();
});

test("scrolls back to the first message of a long chat", async ({ hermes, page }) => {
  await hermes.transcript.hover();
  await expect(async () => {
    await page.mouse.wheel(0, -20_000);
    await expect(page.getByText("Question 1.", { exact: true })).toBeInViewport({ timeout: 300 });
  }).toPass({ intervals: [0] });
  await hermes.script({ text: "Still here." });
  await hermes.send("One more");
  await expect(page.getByText("Still here.")).toBeInViewport();
});

test("finds text in the part that was not loaded, and exports all of it", async ({ hermes, page }) => {
  await page.keyboard.press("Control+f");
  const field = page.getByRole("textbox", { name: "Find in this chat" });
  const count = page.getByRole("search").getByRole("status");
  await field.fill("(no such");
  await expect(count).toHaveText("No match");
  await field.fill("QUESTION 2");
  await expect(count).toHaveText("11 of 11");
  await expect(page.getByText("Question 29.")).toBeInViewport();
  await field.press("Shift+Enter");
  await expect(count).toHaveText("1 of 11");
  await expect(page.getByText("Question 2.")).toBeInViewport();
  expect(await page.evaluate(() => [...CSS.highlights.get("current")].map(String))).toEqual(["Question 2"]);
  await hermes.isAccessible();
  await field.press("Escape");
  await expect(hermes.composer).toBeFocused();

  await hermes.button("Actions for Long chat").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "Export" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("Long-chat.md");
  expect(await readFile(await download.path(), "utf8")).toMatch(/Question 1\.[\s\S]*End 100\./);
});
