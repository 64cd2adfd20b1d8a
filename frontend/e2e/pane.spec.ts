import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect } from "./hermes";
import { test } from "./pane";

test("has an address bar, history, tabs for pop-ups, and the console's errors", async ({ hermes, pane, page }) => {
  pane.pages["/broken"] = `<title>broken</title><img src=/gone.png><script>null.x</script>`;
  pane.pages["/popup"] = `<title>popup</title><body style="background: blue" onclick="window.close()"><p class=box>`;
  await pane.show(`<body style="background: red"><a class=box href=/popup target=_blank></a>`);
  await expect(hermes.button("Back")).toBeDisabled();
  await page.keyboard.press("ControlOrMeta+l");
  await page.keyboard.type(`${pane.url.slice(7)}/broken\n`);
  await hermes.button("2 errors").click();
  await expect(page.getByRole("region", { name: "Console" })).toContainText(/Cannot read properties of null/);
  await expect(page.getByRole("region", { name: "Console" })).toContainText("/gone.png: 404");
  await hermes.isAccessible();
  await hermes.button("Back").click();
  await pane.says("ready");
  await expect(pane.address).toHaveValue(`${pane.url}/`);
  await expect(hermes.button("Forward")).toBeEnabled();

  await expect.poll(() => pane.colourAt(5, 5)).toBe("ff0000");
  await pane.click(50, 20);
  await expect(pane.tabs).toHaveText(["ready", "popup"]);
  await expect.poll(() => pane.colourAt(5, 5)).toBe("0000ff");
  await hermes.button("ready").click();
  await expect.poll(() => pane.colourAt(5, 5)).toBe("ff0000");
  await hermes.button("popup").click();
  await expect.poll(() => pane.colourAt(5, 5)).toBe("0000ff");
  await pane.click(50, 20);
  await expect(pane.tabs).toHaveText(["ready"]);

  await pane.address.fill(page.url());
  await pane.address.press("Enter");
  await expect(pane.region.getByRole("alert")).toContainText("Hermes's own port");
  await hermes.button("Close ready").click();
  await expect(pane.region).toBeHidden();
});

test.describe("on a dense screen", () => {
  test.use({ deviceScaleFactor: 2 });

  test("is sharp, follows the pane's size, and has phone and tablet widths", async ({ hermes, pane, page }) => {
    await pane.show(`<meta name=viewport content="width=device-width"><script>
      onclick = (e) => {
        onresize = () => say(innerWidth + " at " + devicePixelRatio);
        say("x " + Math.round(e.clientX / 10));
      }</script>`);
    // The page may be resized as the pane opens, so it reports its size only from the first click on.
    await pane.click(50, 25);
    await expect(pane.tabs).not.toHaveText("ready");
    await page.setViewportSize({ width: 1300, height: 700 });
    await expect(async () => {
      const width = await pane.region.evaluate((e) => e.clientWidth);
      expect(await pane.tabs.textContent()).toBe(`${width} at 2`);
      expect(await pane.canvas.evaluate((c: HTMLCanvasElement) => [c.width, c.clientWidth])).toEqual([
        2 * width,
        width,
      ]);
    }).toPass();
    for (const [device, width] of [
      ["Phone", 390],
      ["Tablet", 820],
    ] as const) {
      await hermes.button("More").click();
      await page.getByRole("menuitemradio", { name: device }).click();
      await pane.says(`${width} at 2`);
      await expect(pane.canvas).toHaveJSProperty("width", 2 * width);
    }
    await pane.click((await pane.canvas.boundingBox()).width / 2, 300);
    await pane.says("x 41");
  });
});

test("a hidden page is told so, and each chat has tabs of its own", async ({ hermes, pane, page }) => {
  const told: string[] = [];
  for (const state of ["hidden", "visible"])
    pane.pages[`/${state}`] = (_, response) => told.push(state) && response.end();
  await pane.show(
    `<body style="background: red"><script>document.onvisibilitychange = () => fetch("/" + document.visibilityState)</script>`,
  );
  await hermes.send("/title Shop");
  await hermes.button("Hide the preview").click();
  await expect.poll(() => told.at(-1)).toBe("hidden");
  await hermes.button("Show the preview").click();
  await expect.poll(() => told.at(-1)).toBe("visible");

  await hermes.button(/^New chat Ctrl/).click();
  await expect(pane.region).toBeHidden();
  await expect.poll(() => told.at(-1)).toBe("hidden");
  await hermes.button(/^Shop/).click();
  await pane.says("ready");
  await page.reload();
  await expect.poll(() => pane.colourAt(5, 5)).toBe("ff0000");
});

test("shows an HTML file with its assets, and reloads when one changes", async ({ hermes, pane }) => {
  hermes.write("site/my page.html", `<title>mine</title><link rel=stylesheet href="css/a.css">`);
  hermes.write("site/css/a.css", "html { background: red }");
  await hermes.open();
  await hermes.send("/preview site/my page.html");
  await expect(pane.address).toHaveValue("~/project/site/my page.html");
  await expect.poll(() => pane.colourAt(5, 5)).toBe("ff0000");
  hermes.write("site/css/a.css", "html { background: blue }");
  await expect.poll(() => pane.colourAt(5, 5)).toBe("0000ff");
});

test("shows a PDF", async ({ hermes, pane, context }) => {
  const source = await context.newPage();
  await source.setContent(`<body style="margin: 0; height: 100vh; background: red">`);
  await source.pdf({ path: hermes.path("red.pdf"), printBackground: true });
  await source.close();
  await hermes.open();
  await hermes.send("/preview red.pdf");
  await expect.poll(() => pane.colourAt(220, 250)).toBe("ff0000");
});

test("with no browser, says how to get one, and still shows Markdown, images and code", async ({
  hermes,
  pane,
  page,
}) => {
  hermes.settings = "";
  hermes.configure();
  hermes.env.PATH = hermes.path("");
  hermes.write(
    "README.md",
    "\ufeff# Read me\r\n\r\n![logo](img/the%20logo.png) ![secret](../up.png) <script>x</script>\r\n",
  );
  hermes.write("img/main.go", "package main\n");
  const png = await page.screenshot({ clip: { x: 0, y: 0, width: 8, height: 8 } });
  for (const name of ["img/the logo.png", "../up.png"]) writeFileSync(hermes.path(name), png);
  await hermes.open();
  await hermes.send(`/preview ${pane.url}`);
  await expect(pane.region).toContainText("install Chrome, Chromium, Edge or Brave");

  await hermes.send("/preview README.md");
  await expect(pane.region.getByRole("heading")).toHaveText("Read me");
  await expect(pane.region.getByRole("article").getByRole("img")).toHaveAccessibleName("logo");
  await expect(pane.region).toContainText("secret <script>x</script>");
  hermes.write("README.md", "# Changed");
  await expect(pane.region.getByRole("heading")).toHaveText("Changed");

  await hermes.send("/preview img/main.go");
  await expect(pane.region.getByText("package", { exact: true })).toHaveAttribute("style", /keyword/);
  await hermes.send("/preview img/the logo.png");
  await expect(pane.region.getByRole("img", { name: "the logo.png" })).toHaveJSProperty("naturalWidth", 8);
  await hermes.send("/preview img");
  await expect(hermes.note).toContainText("is a folder");
});

test("comes back after the browser is killed, and gets out of a page that hangs", async ({ hermes, pane }) => {
  await pane.show("");
  pane.pages["/"] = `<title>again</title><body style="background: red"><p class=box onclick="for (;;);">`;
  const [browser] = execFileSync("pgrep", ["-P", String(hermes.dashboard.pid)], { encoding: "utf8" }).split("\n");
  process.kill(Number(browser), "SIGKILL");
  // A browser that dies as soon as it has started is not started again unasked.
  await expect(hermes.button("Try again").or(hermes.button("again"))).toBeVisible();
  if (await hermes.button("Try again").isVisible()) await hermes.button("Try again").click();
  await pane.says("again");
  await expect.poll(() => pane.colourAt(5, 5)).toBe("ff0000");

  pane.pages["/"] = `<title>freed</title><body style="background: blue">`;
  await pane.click(50, 25);
  await hermes.button("Reload").click();
  await pane.says("freed");
  await expect.poll(() => pane.colourAt(5, 5)).toBe("0000ff");
});
