import { expect } from "./hermes";
import { test } from "./pane";

test("hover, cursor, click, double click and wheel reach the page as real input", async ({ pane, page }) => {
  await pane.show(`<style>a:hover { background: red }</style>
    <a class=box href=# onclick="say('click ' + event.isTrusted + ' ' + event.detail); return false"></a>
    <p class=box>Some words</p><div style="height: 3000px"></div><script>onscroll = () => say("scrolled")</script>`);
  await page.mouse.move(...(await pane.at(50, 20)));
  await expect(pane.canvas).toHaveCSS("cursor", "pointer");
  await expect.poll(() => pane.colourAt(50, 20)).toBe("ff0000");
  await page.mouse.move(...(await pane.at(20, 58)));
  await expect(pane.canvas).toHaveCSS("cursor", "text");
  await pane.click(50, 20);
  await pane.says("click true 1");
  await page.mouse.dblclick(...(await pane.at(50, 20)));
  await pane.says("click true 2");
  await page.mouse.wheel(0, 300);
  await pane.says("scrolled");
});

test("drags a slider, and drags and drops an element", async ({ pane, page }) => {
  await pane.show(`<input type=range class=box value=0 onchange="say('slid to ' + value)">
    <div class=box draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">card</div>
    <div class=box ondragover="return false" ondrop="say('dropped ' + event.dataTransfer.getData('text/plain'))">bin</div>`);
  async function drag(from: [number, number], to: [number, number]) {
    await page.mouse.move(...(await pane.at(...from)));
    await page.mouse.down();
    await page.mouse.move(...(await pane.at(...to)), { steps: 20 });
  }
  await drag([8, 25], [300, -30]);
  await page.mouse.up();
  await pane.says("slid to 100");
  await drag([100, 75], [100, 125]);
  await page.mouse.up();
  await pane.says("dropped card");
});

test("types, composes, selects, copies and pastes", async ({ hermes, pane, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await pane.show(`<input class=box oninput="say((event.isComposing ? 'composing ' : '') + value)">
    <button class=box onclick="navigator.clipboard.writeText('from a button')"></button>
    <input class=box onpaste="say('handled ' + event.clipboardData.getData('text') + value); return false">`);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await pane.click(50, 20);
  await page.keyboard.type("Hé x");
  await page.keyboard.press("Backspace");
  const ime = await context.newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await pane.says("composing Hé にほ");
  await ime.send("Input.insertText", { text: "日本" });
  await page.keyboard.type("!");
  await pane.says("Hé 日本!");

  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+c");
  await expect.poll(clipboard).toBe("Hé 日本!");
  await pane.click(50, 70);
  await expect.poll(clipboard).toBe("from a button");
  await pane.click(50, 20, { clickCount: 3 });
  await page.keyboard.press("ControlOrMeta+v");
  await pane.says("from a button");
  await pane.click(50, 120);
  await page.keyboard.press("ControlOrMeta+v");
  await pane.says("handled from a button");

  await expect(hermes.composer).toHaveValue("");
  await page.keyboard.press("F6");
  await expect(hermes.composer).toBeFocused();
});

test("draws a select's list, also for a frame of another site, and a date's calendar", async ({
  hermes,
  pane,
  page,
}) => {
  pane.pages["/frame"] =
    `<select class=box onchange="top.postMessage(value, '*')"><option>Red<optgroup label=Cool><option disabled>Green<option>Blue</select>`;
  await pane.show(`<input type=date class=box value=2024-02-10 max=2024-03-20 onchange="say(value)">
    <iframe class=box style="border: 0" src="$OTHER/frame"></iframe><script>onmessage = (e) => say(e.data)</script>`);
  await pane.click(188, 25);
  await hermes.button("Next month").click();
  await expect(hermes.button("March 21, 2024")).toBeDisabled();
  await hermes.isAccessible();
  await hermes.button("March 5, 2024").click();
  await pane.says("2024-03-05");

  const [, below] = await pane.at(0, 104);
  await pane.click(50, 75);
  await expect(page.getByRole("option")).toHaveText(["Red", "Green", "Blue"]);
  expect((await page.getByRole("dialog").boundingBox()).y).toBeCloseTo(below, -1);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await pane.says("Blue");
});

test("shows a page's dialogs, sign-in, file chooser and downloads", async ({ hermes, pane, page }) => {
  pane.pages["/report"] = (_, response) =>
    response.writeHead(200, { "Content-Disposition": 'attachment; filename="report.csv"' }).end("a,b");
  pane.pages["/private"] = ({ headers: { authorization } }, response) =>
    authorization
      ? response.end(`<title>${atob(authorization.slice(6))}</title>`)
      : response.writeHead(401, { "WWW-Authenticate": 'Basic realm="Staff"' }).end();
  await pane.show(`<button class=box onclick="say(prompt('Name?', 'Ann') + ' ' + confirm('Sure?'))"></button>
    <input type=file class=box onchange="files[0].text().then((text) => say(files[0].name + ' ' + text))">
    <a class=box href=/report></a><a class=box href=/private></a>`);
  await pane.click(50, 25);
  await expect(page.getByRole("textbox", { name: "Answer" })).toBeFocused();
  await page.keyboard.type("Bo");
  await hermes.isAccessible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("Sure?");
  await hermes.button("Cancel").click();
  await pane.says("Bo false");

  await pane.click(20, 60);
  const chooser = page.waitForEvent("filechooser");
  await hermes.button("Choose…").click();
  await (await chooser).setFiles(hermes.path("notes.txt"));
  await pane.says("notes.txt colour: red");

  hermes.write("~/Downloads/report.csv", "older");
  await pane.click(50, 125);
  await hermes.button("Save").click();
  await expect(pane.region.getByRole("alert")).toHaveText("Saved as ~/Downloads/report (2).csv");
  expect([hermes.read("~/Downloads/report.csv"), hermes.read("~/Downloads/report (2).csv")]).toEqual(["older", "a,b"]);

  await pane.click(50, 175);
  await page.getByRole("textbox", { name: "User name" }).fill("ann");
  await page.getByLabel("Password").fill("s3cret");
  await hermes.button("Sign in").click();
  await pane.says("ann:s3cret");
});

test("picks an element for the composer, with a note, its selector and a crop", async ({ hermes, pane, page }) => {
  pane.pages["/frame"] =
    `<button id=buy class=box style="background: red" onclick="top.postMessage('', '*')">Buy now</button>`;
  await pane.show(
    `<p class=box></p><iframe class=box style="border: 0" src="$OTHER/frame"></iframe><script>onmessage = () => say("clicked")</script>`,
    { text: "Will do." },
  );
  await hermes.button("Pick an element to talk about").click();
  await pane.click(30, 75);
  await page.getByRole("textbox", { name: "Note" }).fill("Make it green");
  await page.keyboard.press("Enter");
  await expect(hermes.composer).toBeFocused();
  await expect(hermes.composer).toHaveValue(
    /^Make it green\nElement: #buy "Buy now" in the frame http:\/\/localhost:\d+\/frame on http/,
  );
  await expect(page.getByRole("list", { name: "Attachments" }).locator("img")).toHaveJSProperty("naturalWidth", 216);
  await pane.says("ready");
  await hermes.composer.press("Enter");
  await hermes.answers("Will do.");
  expect((await hermes.lastRequest()).messages[0].images).toBe(1);
});

test("keys follow the user into a pop-up, back to a tab and into a new one, and never reach the composer", async ({
  hermes,
  pane,
  page,
}) => {
  pane.pages["/login"] =
    `<title>login</title><input autofocus type=password onfocus="say('focused')" onchange="say(value)">`;
  await pane.show(`<input class=box onclick="window.open('/login')" oninput="say('first ' + value)">`);
  await pane.click(50, 25);
  await pane.says("focused");
  await page.keyboard.type("Tr0ubador3\n");
  await pane.says("Tr0ubador3");

  await hermes.button("ready").click();
  await pane.says("ready");
  await page.keyboard.type("x");
  await pane.says("first x");

  await hermes.button("New tab").click();
  await expect(pane.tabs).toHaveCount(3);
  await page.keyboard.type(`${pane.url}/login\n`);
  await pane.says("focused");
  await expect(hermes.composer).toHaveValue("");
  expect(await hermes.control("/_requests")).toEqual([]);
});
