// biome-ignore-all lint/suspicious/noTemplateCurlyInString: config.yaml writes variables so
import { expect, type Hermes, test } from "./hermes";

const config = "~/.hermes/config.yaml";
const row = (hermes: Hermes, key: string) => hermes.page.locator(`[data-tour="field-${key}"]`);
const saved = (hermes: Hermes, file = config) => expect.poll(() => hermes.read(file));

async function open(hermes: Hermes, section: string, ...steps: object[]) {
  await hermes.open(...steps);
  await hermes.page.keyboard.press("ControlOrMeta+,");
  await hermes.page.locator(`[data-tour="nav-${section}"]`).click();
}

test("a field is checked, saved with the rest of the file kept, and reset", async ({ hermes, page }) => {
  hermes.configure("# mine\nterminal:\n  cwd: .  # here\n");
  const before = hermes.read(config);
  await open(hermes, "tools");
  const limit = page.getByRole("textbox", { name: "Command time limit" });
  await expect(limit).toHaveValue("180");
  await limit.fill("soon");
  await limit.press("Enter");
  await expect(row(hermes, "terminal.timeout").getByRole("alert")).toHaveText(/number of seconds from 1 to/);
  await expect(limit).toHaveValue("soon");
  await hermes.isAccessible();
  expect(hermes.read(config)).toBe(before);

  await limit.fill("45");
  await limit.press("Tab");
  await saved(hermes).toBe(`${before}  timeout: 45\n`);
  await hermes.button("Reset Command time limit").click();
  await expect(limit).toHaveValue("180");
  await expect(limit).toBeFocused();
  expect(hermes.read(config)).toBe(before);
});

test("outside edits show at once, spare what is being typed, and keep their variables", async ({ hermes, page }) => {
  hermes.write("~/.hermes/.env", "SLOW=777\nSHOWN=yes\n");
  await open(hermes, "tools");
  const turns = page.getByRole("textbox", { name: "Model requests in one turn" });
  await turns.fill("12");
  hermes.configure("agent:\n  max_turns: 99\nterminal:\n  timeout: ${SLOW}\nbrowser:\n  headed: ${SHOWN}\n");
  await expect(page.getByRole("textbox", { name: "Command time limit" })).toHaveValue("${SLOW}");
  await expect(page.getByRole("textbox", { name: /^Show the browser/ })).toHaveValue("${SHOWN}");
  await expect(turns).toHaveValue("12");
  await turns.press("Escape");
  await expect(turns).toHaveValue("99");
  await turns.fill("13");
  await turns.press("Enter");
  await saved(hermes).toContain("max_turns: 13\nterminal:\n  timeout: ${SLOW}\n");

  hermes.configure("agent: [\n");
  await expect(page.getByRole("alert")).toContainText("config.yaml, line");
  await page.getByRole("switch", { name: "todo" }).click();
  await expect(page.getByRole("listitem", { name: "todo" }).getByRole("alert")).toContainText("config.yaml, line");
  await expect(page.getByRole("switch", { name: "todo" })).toBeChecked();
});

test("search crosses the sections, and Escape goes back without stopping the turn", async ({ hermes, page }) => {
  await hermes.open({ text: "Still going.", hold: true });
  await hermes.send("Hello");
  await expect(hermes.transcript).toContainText("Still going.");
  await page.keyboard.press("ControlOrMeta+,");
  const search = page.getByRole("searchbox", { name: "Search the settings" });
  await expect(search).toBeFocused();
  await search.fill("REASONING");
  await expect(page.getByRole("main").getByRole("heading", { level: 2 })).toHaveText(["Models", "Appearance"]);
  await search.fill("busy_input");
  await page.getByRole("button", { name: /^A message while Hermes is busy/ }).click();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: /^A message while Hermes is busy/ }).click();
  await page.getByRole("menuitemradio", { name: "Steers" }).click();
  await saved(hermes).toContain("busy_input_mode: steer");
  await search.fill("zebra");
  await expect(page.getByText("No setting matches")).toBeVisible();
  await search.press("Escape");
  await expect(search).toHaveValue("");
  await search.blur();
  await page.keyboard.press("Escape");
  await expect(hermes.composer).toBeFocused();
  await hermes.release();
  await hermes.answers("Still going.");
});

test("a provider is added, and its key replaced and removed, without the key coming back", async ({ hermes, page }) => {
  let received = "";
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => (received += payload)));
  await open(hermes, "providers");
  await hermes.startModel("-key", "sk-the-right-one");
  await hermes.button("Add a provider").click();
  await page.getByRole("dialog").getByRole("button", { name: "Custom endpoint", exact: true }).click();
  await page.getByLabel("Address").fill(hermes.modelURL);
  await page.getByLabel("API key").fill("sk-the-right-one");
  await page.keyboard.press("Enter");
  await page.getByRole("option", { name: /other-model/ }).click();
  const added = page.getByRole("listitem", { name: /^local-/ });
  await expect(added).toContainText(/PROVIDER_LOCAL_\d+_API_KEY in \.env/);
  await hermes.isAccessible();

  await added.getByRole("button", { name: "Remove the key" }).click();
  await hermes.button("Remove").click();
  await expect(added).toContainText("is not set");
  expect(hermes.read("~/.hermes/.env")).toBe("");

  await added.getByRole("button", { name: "Set the key" }).click();
  await page.getByLabel("API key").fill("sk-a-wrong-one");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("401");
  await hermes.control("/_reset", {});
  await page.getByLabel("API key").fill("sk-the-right-one");
  await page.keyboard.press("Enter");
  await expect(added).toContainText("in .env");
  expect(hermes.read("~/.hermes/.env")).toContain("sk-the-right-one");
  expect(received).toContain("PROVIDER_LOCAL_");
  expect(received).not.toContain("sk-the-right-one");
});

test("models are picked for new chats, side tasks and failures", async ({ hermes, page }) => {
  await open(hermes, "models");
  async function pick(button: RegExp, model: string) {
    await page.getByRole("button", { name: button }).click();
    await page.getByRole("option", { name: model }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  await pick(/^Default model/, "other-model");
  await expect(row(hermes, "model")).toContainText("other-model");
  await expect(row(hermes, "provider")).toContainText("Custom endpoint");
  await pick(/^Model for titles/, "test-model");
  await pick(/^Add a fallback/, "test-model");
  await pick(/^Add a fallback/, "other-model");
  await hermes.button("Try other-model sooner").click();
  await saved(hermes).toMatch(/default: other-model.*title_generation:.*test-model.*other-model.*test-model/s);
  await hermes.isAccessible();
});

test("tools, rules and looks take effect", async ({ hermes, page }) => {
  hermes.configure("browser:\n  executable: no-such-browser\n");
  await open(hermes, "tools", { text: "Done." });
  await expect(page.getByRole("listitem", { name: "browser" })).toContainText(/unavailable: .*no-such-browser/i);
  await page.getByRole("switch", { name: "terminal" }).click();

  await hermes.button("Safety").click();
  await expect(page.getByRole("switch", { name: "Keep checkpoints" })).toBeChecked();
  await page.getByRole("textbox", { name: "Always ask" }).focus();
  await page.keyboard.type("git push*\nnpm publish\n");
  await hermes.button("Remove git push*").click();
  await saved(hermes).toContain('ask: ["npm publish"]');
  await hermes.button("Reset Always ask").click();
  await hermes.button("Delete all of it?").click();
  await saved(hermes).not.toContain("approvals");
  await hermes.isAccessible();

  await hermes.button("Appearance").click();
  await expect(hermes.button("Desktop")).toHaveCount(0); // a dashboard has no tray
  await page.getByRole("button", { name: /^Theme Like/ }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await hermes.isAccessible();

  await hermes.button("Close the settings").click();
  await hermes.send("Hello");
  await hermes.answers("Done.");
  const offered = JSON.stringify((await hermes.lastRequest()).tools);
  expect(offered).toContain('"read_file"');
  expect(offered).not.toContain('"process"');
});
