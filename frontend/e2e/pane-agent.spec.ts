import { call, expect } from "./hermes";
import { test } from "./pane";

const click = (ref: string) => call("drive_preview", { action: "click", ref });
const counter = `<title>0</title><button class=box onclick="say(out.textContent = ++window.n)">Add</button><p id=out></p><script>n = 0</script>`;

test("the user sees the agent drive, takes over with a click, and hands back", async ({ hermes, pane }) => {
  pane.pages["/"] = counter;
  await hermes.open(
    call("open_preview", { url: pane.url }),
    call("drive_preview", { action: "elements" }),
    click("btn-add"),
    { text: "Once more.", ...click("btn-add"), hold: true },
    { text: "You clicked it." },
  );
  await hermes.send("Count");
  await pane.says("1");
  await expect(hermes.transcript).toContainText("Once more.");
  await expect(hermes.button(/^Clicked Add/)).toBeVisible();
  await expect(hermes.button("Hermes is driving")).toBeVisible();
  await expect(pane.region.getByRole("img", { name: "Hermes's pointer" })).toBeVisible();
  await expect(hermes.composer).toBeFocused();
  await hermes.isAccessible();

  await pane.click(50, 25);
  await pane.says("2");
  await hermes.release();
  await expect(hermes.button(/^Clicking/)).toBeVisible();
  await expect(hermes.transcript.locator("pre")).toContainText(/wait/i);
  await hermes.button("Hand back to Hermes").click();
  await hermes.answers("You clicked it.");
  expect((await hermes.lastRequest()).messages.at(-1).text).toContain("took over");
  await pane.says("2");
  await expect(pane.region.getByRole("button", { name: /Hermes/ })).toBeHidden();
});

test("a chat in the background never opens the pane", async ({ hermes, pane }) => {
  pane.pages["/"] = counter;
  await hermes.open({ text: "Opening.", ...call("open_preview", { url: pane.url }), hold: true }, { text: "Open." });
  await hermes.send("Show me");
  await expect(hermes.transcript).toContainText("Opening.");
  await hermes.button(/^New chat Ctrl/).click();
  await expect(hermes.transcript).toBeHidden();
  await hermes.release();
  await expect(hermes.button(/^Scripted title/)).toBeVisible();
  await expect(pane.region).toBeHidden();
  await hermes.button(/^Scripted title/).click();
  await pane.says("0");
});

test("with no model, a fixed script drives the sample page through the real tools", async ({ hermes, pane, page }) => {
  hermes.write("~/.hermes/config.yaml", hermes.settings);
  await hermes.visit();
  await hermes.button("Watch it work").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("a fixed script");
  await pane.says("Sample sign-up");
  await expect(page.getByRole("button", { name: /terminal|^Files$/i })).toHaveCount(0);
  await expect(hermes.transcript).toContainText("the page wants its terms accepted");
  await hermes.answers("The form works.");
  expect(await hermes.control("/_requests")).toEqual([]);

  await hermes.button("Connect a model").click();
  await hermes.button(/^Local server/).click();
  await page.getByRole("option", { name: "test-model" }).click();
  await expect(hermes.composer).toBeFocused();
  await expect(hermes.chats).toContainText("Your chats will be listed here.");
});
