import { once } from "node:events";
import { call, expect, type Hermes } from "./hermes";
import { test } from "./pane";

const at = (anchor: string) => `[data-tour="${anchor}"]`;
const bubble = (hermes: Hermes) => hermes.page.locator(".driver-popover");
const lit = (hermes: Hermes) => hermes.page.locator(".driver-active-element");
const markup = '<img src=x onerror="document.title = 1"> & <b>bold</b>';

let turns = 0;

/** Has the model make calls in one turn, and returns their results as it got them. */
async function agent(hermes: Hermes, ...calls: [string, object][]) {
  const end = `Turn ${++turns} is over.`;
  await hermes.script(...calls.map(([name, args]) => call(name, args)), { text: end });
  await hermes.send("Show me");
  return results(hermes, end, calls.length);
}

async function results(hermes: Hermes, end: string, count: number) {
  await expect(hermes.page.locator("article").last()).toContainText(end);
  await expect(hermes.page.locator("[role=status]").last()).toHaveText("Hermes has finished.");
  const { messages } = await hermes.lastRequest();
  return messages
    .filter(({ role }) => role === "tool")
    .slice(-count)
    .map(({ text }) => JSON.parse(text));
}

test("the agent finds targets and gives a tour that travels, and Escape goes back", async ({ hermes, page }) => {
  await hermes.open();
  const [found] = await agent(hermes, ["tour", { action: "targets" }]);
  expect(found.targets).toContainEqual({ selector: at("model"), label: "Model: test-model", stable: true });
  const stability = found.targets.map(({ stable }) => stable);
  expect(stability.lastIndexOf(true) + 1).toBe(stability.indexOf(false));
  for (const { selector } of found.targets.filter(({ stable }) => stable)) expect(selector).not.toContain("nth-child");
  expect(found.note).toMatch(/\/settings\/safety \(approvals\.mode/);

  await page.keyboard.press("ControlOrMeta+b");
  const steps = [
    { selector: at("composer"), title: markup, text: markup },
    { navigate: "/settings/models", selector: at("field-model"), title: "Model", side: "bottom" },
    { selector: at("nav-appearance"), text: "Looks" },
    { navigate: "/artifacts", selector: at("page-tabs"), title: "Filters" },
    { pane: "sessions", selector: '[data-slot="sidebar"]', title: "Chats" },
    { selector: at("files"), title: "Files" },
  ];
  const [started] = await agent(hermes, ["tour", { action: "start", steps }]);
  expect(started).toEqual({ success: true, action: "start", activeStep: 0, steps: 6 });
  await expect(page.getByRole("dialog", { name: markup })).toContainText(`${markup}${markup}1 of 6`);
  await expect(bubble(hermes).locator("img, b")).toHaveCount(0);
  await expect(hermes.button("Next")).toBeFocused();
  await hermes.isAccessible();

  const turn = async (key: string, anchor: string) => {
    await page.keyboard.press(key);
    await expect(lit(hermes)).toHaveAttribute("data-tour", anchor);
  };
  await turn("Enter", "field-model");
  await turn("ArrowLeft", "composer");
  await turn("ArrowRight", "field-model");
  await turn("ArrowRight", "nav-appearance");
  await hermes.isAccessible();
  await turn("ArrowRight", "page-tabs");
  await turn("ArrowLeft", "nav-appearance");
  await turn("ArrowRight", "page-tabs");
  await turn("ArrowRight", "sessions");
  await turn("ArrowRight", "files");
  await page.keyboard.press("Escape");
  await expect(bubble(hermes)).toHaveCount(0);
  await expect(hermes.composer).toBeFocused();
  await expect(hermes.chats).toBeHidden();
  await expect(page.locator(at("files"))).toBeHidden();
  await expect(hermes.transcript).toContainText("Showed a tour");
});

test("the agent narrates step by step, waits for late targets and is told of bad ones", async ({ hermes, page }) => {
  await hermes.open();
  const show = (more: object): [string, object] => ["tour", { action: "show", text: "Look", ...more }];
  const steps = [{ text: "One" }, { text: "Two", navigate: "/settings", selector: at("overlay-nav") }];
  const outcomes = await agent(
    hermes,
    ["tour", { action: "next" }],
    show({ selector: "[[" }),
    show({ navigate: "/cellar" }),
    show({ navigate: "/artifacts", selector: "#nowhere" }),
    ["tour", { action: "start", steps, step_index: 1 }],
    ["tour", { action: "prev" }],
    ["tour", { action: "next" }],
    ["tour", { action: "next" }],
  );
  expect(outcomes).toMatchObject([
    { error: expect.stringContaining("no tour is running") },
    { error: "[[ is not a valid CSS selector" },
    { error: expect.stringContaining("/cellar is not a route") },
    { success: false, error: "nothing visible matches #nowhere", hint: expect.stringContaining("targets") },
    { activeStep: 1 },
    { activeStep: 0 },
    { activeStep: 1 },
    { done: true },
  ]);
  await expect(hermes.composer).toBeFocused();

  // The element gets its name only once the step is waiting for it.
  await hermes.script(call("tour", { action: "show", selector: "#late", text: "Late" }), { text: "Wait", hold: true });
  await hermes.send("Again");
  await expect(hermes.transcript).toContainText("Showing a step of a tour");
  await page.locator(at("composer")).evaluate((composer) => composer.setAttribute("id", "late"));
  await expect(lit(hermes)).toHaveId("late");
  await expect(hermes.composer).toBeFocused();
  await expect(hermes.transcript).toContainText("Wait");
  await page.keyboard.press("Escape");
  await expect(bubble(hermes)).toHaveCount(0);
  await hermes.release();
  await hermes.answers("Wait");
  await expect(hermes.transcript).not.toContainText(/stopped/i);

  for (const end of [() => page.mouse.click(1050, 400), () => hermes.button("End the tour").click()]) {
    await agent(hermes, show({ navigate: "/settings/safety", selector: at("nav-safety") }));
    await expect(lit(hermes)).toHaveText("Safety");
    await end();
    await expect(hermes.composer).toBeFocused();
  }
});

test("a tip replaces the last and takes nothing from the user, and panes are focused", async ({ hermes, page }) => {
  await hermes.open();
  await agent(
    hermes,
    ["tip", { selector: at("approvals"), text: "First" }],
    ["tip", { selector: at("model"), text: markup }],
  );
  await expect(bubble(hermes)).toHaveText(new RegExp(`✕${markup}`));
  await expect(page.locator(".driver-overlay")).toBeHidden();
  await expect(hermes.composer).toBeFocused();
  await hermes.isAccessible();
  await page.locator(at("model")).click();
  await expect(page.getByRole("dialog", { name: "Models" })).toBeVisible();
  await expect(bubble(hermes)).toHaveCount(0);
  await page.keyboard.press("Escape");
  await expect(hermes.composer).toBeFocused();

  await page.keyboard.press("ControlOrMeta+b");
  expect(await agent(hermes, ["focus_pane", { pane: "sessions" }])).toEqual([{ success: true, pane: "sessions" }]);
  await expect(hermes.chats.locator(":focus")).toBeVisible();

  await hermes.script({ text: "Soon", hold: true, ...call("focus_pane", { pane: "preview" }) }, { text: "Opened." });
  await hermes.send("The preview, please");
  await expect(hermes.transcript).toContainText("Soon");
  await hermes.composer.fill("half a sente");
  await hermes.release();
  expect(await results(hermes, "Opened.", 1)).toMatchObject([{ note: expect.stringContaining("may be writing") }]);
  await expect(page.locator(at("preview"))).toBeVisible();
  await expect(hermes.composer).toBeFocused();

  await hermes.script(
    { text: "Wait", hold: true, ...call("tour", { action: "start", steps: [{ text: "Hi" }] }) },
    { text: "Begun." },
  );
  await hermes.send("A tour, please");
  await expect(hermes.transcript).toContainText("Wait");
  await hermes.composer.fill("and anoth");
  await hermes.release();
  await expect(bubble(hermes)).toContainText("1 of 1");
  await expect(hermes.composer).toBeFocused();
});

test("a tour and a tip run in a page with a strict policy", async ({ hermes, page, pane }) => {
  // The page reports the bubble's words, the lit element and how far it has scrolled, and any breach of its policy.
  const script = `
    let breach = "";
    addEventListener("securitypolicyviolation", (event) => { breach = event.violatedDirective });
    const report = () => {
      const bubble = document.querySelector(".driver-popover");
      const styled = bubble && getComputedStyle(bubble).position === "fixed" && !bubble.querySelector("img, b");
      const words = styled ? bubble.querySelector(".driver-popover-description").textContent : "none";
      const lit = document.querySelector(".driver-active-element")?.id ?? "";
      document.title = [breach, words, lit, scrollY > 0 ? "down" : "top"].join("|");
    };
    setInterval(report, 30);`;
  pane.pages["/report.js"] = (_, response) =>
    response.writeHead(200, { "Content-Type": "text/javascript" }).end(script);
  pane.pages["/strict"] = (_, response) =>
    response
      .writeHead(200, {
        "Content-Type": "text/html",
        "Content-Security-Policy": "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'",
      })
      .end(`<!doctype html><button>Plain</button><button id="buy">Buy</button><input id=":r1:" type="password" value="hunter22">
        <button data-testid='say "hi"'>Hi</button><button hidden id="unseen">No</button>
        ${"<br>".repeat(150)}<a href="/" id="far">Far</a><script src="/report.js"></script>`);
  const inPage = (more: object): [string, object] => ["tour", { surface: "preview", ...more }];

  await hermes.open();
  const [none, , found] = await agent(
    hermes,
    inPage({ action: "targets" }),
    ["open_preview", { url: `${pane.url}/strict` }],
    inPage({ action: "targets" }),
  );
  expect(none.error).toContain("no web page");
  expect(found.targets).toEqual([
    { selector: "#buy", label: "Buy", stable: true },
    { selector: '[data-testid="say \\"hi\\""]', label: "Hi", stable: true },
    { selector: "#far", label: "Far", stable: true },
    { selector: "body > button:nth-child(1)", label: "Plain", stable: false },
    { selector: "body > input:nth-child(3)", label: "input", stable: false },
  ]);

  await hermes.button("Close the pane").click();
  const steps = [
    { selector: "#buy", text: markup },
    { selector: "#far", text: "Below" },
  ];
  expect(await agent(hermes, inPage({ action: "start", steps }))).toMatchObject([{ activeStep: 0, steps: 2 }]);
  await pane.says(`|${markup}|buy|top`);
  await expect.poll(() => pane.colourAt(300, 400)).toBe("000000");
  await page.keyboard.press("ArrowRight");
  await pane.says("|Below|far|down");
  await page.keyboard.press("Enter");
  await expect(pane.region).toBeHidden();
  await expect(hermes.composer).toBeFocused();

  await agent(hermes, ["tip", { surface: "preview", selector: "#buy", text: "Here" }]);
  await pane.says("|Here|buy|top");
  await expect.poll(() => pane.colourAt(300, 400)).toBe("ffffff");
  await agent(hermes, ["tip", { selector: at("model"), text: "There is one tip at a time" }]);
  await pane.says("|none||top");
  await agent(hermes, inPage({ action: "show", selector: "#far", text: "Again" }));
  await pane.says("|Again|far|down");
  await expect(bubble(hermes)).toHaveCount(0);
  await page.keyboard.press("Escape");
  await pane.says("|none||top");
});

test("the welcome tour is offered once, and stays in the palette", async ({ hermes, page }) => {
  const fetched: string[] = [];
  page.on("response", async (response) => fetched.push(await response.text().catch(() => "")));
  await hermes.open();
  await hermes.isAccessible();
  expect(fetched.join()).not.toContain("driver-popover-description");
  await hermes.button("Take a short tour").click();
  for (const anchor of ["composer", "panes", "approvals", "search"]) {
    await expect(lit(hermes)).toHaveAttribute("data-tour", anchor);
    await hermes.button(/Next|Done/).click();
  }
  await expect(hermes.composer).toBeFocused();
  await expect(page.locator(at("panes"))).toBeHidden();

  await page.reload();
  await expect(page.getByText("What shall we work on?")).toBeVisible();
  await expect(hermes.button("Take a short tour")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("welcome");
  await page.keyboard.press("Enter");
  await expect(bubble(hermes)).toContainText("1 of 4");
  await page.keyboard.press("ControlOrMeta+k");
  await expect(bubble(hermes)).toHaveCount(0);
  await expect(page.getByRole("combobox")).toBeFocused();
});

test("the window's own tips keep their pace, retire and come back", async ({ hermes, page }) => {
  await page.clock.install();
  await hermes.open();
  const tip = bubble(hermes);
  const pass = (time: string) => page.clock.fastForward(time);
  /** A tip that had been due would be up by the end of a round trip to the model. */
  async function passesQuietly(time: string) {
    await pass(time);
    await agent(hermes, ["todo", {}]);
    await expect(tip).toHaveCount(0);
  }

  await passesQuietly("04:00");
  await hermes.composer.fill("half a sente");
  await passesQuietly("10:00");
  await pass("00:31");
  await expect(tip).toContainText("This name is a button");
  await expect(hermes.composer).toBeFocused();
  await hermes.button("Do not show this tip again").click();

  await passesQuietly("05:50:00");
  await agent(hermes, ["tip", { selector: at("effort"), text: "From the agent" }]);
  await page.keyboard.press("Escape");
  await pass("00:01"); // by when the window has saved what it remembers
  await agent(hermes, ["todo", {}]);
  await page.reload();
  await expect(hermes.composer).toBeFocused();
  await passesQuietly("05:50:00");
  for (const anchor of ["search", "composer", "approvals", "artifacts", "effort", "new-project", "search"]) {
    await pass("06:00:01");
    await expect(lit(hermes)).toHaveAttribute("data-tour", anchor);
    await page.keyboard.press("Escape");
  }

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("in_app_tips");
  await page.getByRole("option", { name: /Tips/ }).click();
  await hermes.button("Bring back 1 tip").click();
  await expect(hermes.button(/Bring back/)).toHaveCount(0);
  await page.keyboard.press("Space");
  await expect(page.getByRole("switch", { name: "Tips" })).not.toBeChecked();
  await expect.poll(() => hermes.read("~/.hermes/config.yaml")).toContain("in_app_tips: false");
  // The page hears of saved settings a moment later. Once it shows a later change, it has heard of this one.
  await once(hermes.cli("config", "set", "approvals.mode", "manual"), "exit");
  await expect(page.locator(at("approvals"))).toContainText("Manual");
  await page.keyboard.press("Escape");
  await passesQuietly("12:00:00");
  await agent(hermes, ["tip", { selector: at("effort"), text: "Still allowed" }]);
  await expect(tip).toContainText("Still allowed");
});
