import { existsSync, rmSync } from "node:fs";
import { expect, test } from "./hermes";

test.describe("with no settings", () => {
  test.beforeEach(({ hermes }) => rmSync(hermes.path("~/.hermes"), { recursive: true }));

  test("finds a local server, and the keyboard alone leads to a first reply", async ({ hermes, page }) => {
    await hermes.visit();
    await expect(hermes.button(/^Local server Running at/)).toBeFocused();
    await hermes.isAccessible();
    await page.keyboard.press("Enter");
    await expect(page.getByRole("option")).toHaveText([/test-model/, /other-model/]);
    await page.keyboard.press("Enter");
    await expect(hermes.composer).toBeFocused();
    await hermes.script({ text: "Ready." });
    await hermes.send("Hello");
    await hermes.answers("Ready.");
  });

  test("finds a key in the environment", async ({ hermes, page }) => {
    hermes.env = {
      OPENAI_API_KEY: "sk-from-the-shell",
      OPENAI_BASE_URL: hermes.modelURL,
      HERMES_LOCAL_SERVERS: `${hermes.modelURL}/none`,
    };
    await hermes.visit();
    await expect(hermes.button(/OPENAI_API_KEY is in your environment/)).toBeVisible();
    expect(await page.content()).not.toContain("sk-from-the-shell");
  });

  test("checks a typed key with a real request, and saves only one that works", async ({ hermes, page }) => {
    await hermes.startModel("-key", "sk-the-right-one");
    await hermes.visit();
    await hermes.button("Custom endpoint").click();
    await page.getByLabel("Address").fill(hermes.modelURL);
    await page.getByLabel("API key").fill("sk-a-wrong-one");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toContainText("401");
    expect(existsSync(hermes.path("~/.hermes/.env"))).toBe(false);
    await hermes.control("/_reset", {});

    await hermes.button("Back").click();
    await page.getByLabel("API key").fill("sk-the-right-one");
    await page.keyboard.press("Enter");
    await page.getByRole("option", { name: "other-model" }).click();
    await expect(hermes.button("Model: other-model")).toBeVisible();
    expect(await hermes.control("/_requests")).toMatchObject([{ model: "other-model" }]);
    expect(hermes.read("~/.hermes/.env")).toContain("sk-the-right-one");
    expect(hermes.read("~/.hermes/config.yaml")).not.toContain("sk-the-right-one");
  });
});

test("names the line of a broken config, and goes on once it is mended", async ({ hermes, page }) => {
  hermes.write("~/.hermes/config.yaml", "model:\n  default: [oops\n");
  await hermes.visit();
  await expect(page.getByRole("alert")).toContainText(/config\.yaml.*\d/);
  hermes.configure();
  await expect(hermes.composer).toBeFocused();
});

test("says why a configured provider cannot be used", async ({ hermes, page }) => {
  hermes.write("~/.hermes/config.yaml", "model: {default: big, provider: nous}\n");
  await hermes.visit();
  await expect(page.getByRole("alert")).toContainText("nous is not supported");
});

test("offers Python Hermes's chats until it has an answer", async ({ hermes, page }) => {
  await hermes.store("From before", 2, "-python");
  await hermes.open();
  const offer = page.getByRole("region", { name: "Import" });
  await expect(offer).toContainText("has 1 chat here");
  await hermes.isAccessible();
  await hermes.button("Import").click();
  await expect(page.getByText("Imported 1 chat and 0 projects.")).toBeVisible();
  await page.reload();
  await hermes.button(/^From before/).click();
  await expect(hermes.transcript).toContainText("End 1.");
  await expect(offer).toHaveCount(0);
});
