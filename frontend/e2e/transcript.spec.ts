import { call, expect, test } from "./hermes";

test("streams Markdown, and colours and copies code", async ({ hermes, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const code = "/* two\nlines */\nfunc main() {}";
  await hermes.open({ text: `# Plan\n\n| a |\n|---|\n| 1 |\n\n\`\`\`go\n${code}`, hold: true });
  await hermes.send("Write it");
  await expect(hermes.transcript.getByRole("heading", { name: "Plan" })).toBeVisible();
  await expect(hermes.transcript.getByRole("cell")).toHaveText("1");
  await expect(hermes.transcript.getByText("lines */", { exact: true })).toHaveAttribute("style", /comment/);
  await expect(hermes.button("Stop")).toBeVisible();
  await hermes.release();
  await hermes.answers("func main");
  await hermes.button("Copy the code").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(code);
});

test("text from a model stays text, and loads nothing", async ({ hermes, page }) => {
  const bait = `${hermes.modelURL}/bait.png`;
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await hermes.open({
    text: `<img src="${bait}"> <b>bold</b>\n\n![chart](${bait}) [run](javascript:alert(1)) [file](/etc/hosts)`,
  });
  await hermes.send("<i>Show</i> me");
  await hermes.answers("<b>bold</b>");
  await expect(hermes.transcript).toContainText("<i>Show</i> me");
  await expect(hermes.transcript.locator("img, b, i")).toHaveCount(0);
  await expect(hermes.transcript.getByRole("link")).toHaveText(["chart"]);
  expect(loaded).not.toContain(bait);
});

test("edits an earlier message and resends it", async ({ hermes, page }) => {
  await hermes.open({ text: "Four." }, { text: "Eight." }, { text: "Six." });
  await hermes.send("2 + 2");
  await hermes.answers("Four.");
  await hermes.send("Double it");
  await hermes.answers("Eight.");
  await hermes.button("Edit and resend").first().click();
  await page.getByRole("textbox", { name: "Edit the message" }).fill("3 + 3");
  await page.keyboard.press("Enter");
  await hermes.answers("Six.");
  await expect(hermes.transcript.getByRole("article")).toHaveText(["3 + 3", "Six."]);
  expect((await hermes.lastRequest()).messages.map((m) => m.text)).toEqual(["3 + 3"]);
  await expect(hermes.composer).toBeFocused();
});

test("draws only what is in view of a long chat, and follows its end unless the user scrolls away", async ({
  hermes,
  page,
}) => {
  const steps = Array.from({ length: 80 }, (_, i) => ({
    text: `Step ${i}.\n\nMore.`,
    calls: [{ name: "search_files", args: { pattern: `p${i}` } }],
  }));
  await hermes.open(...steps, { text: "Nearly there.", hold: true, calls: steps[0].calls }, { text: "The end." });
  await hermes.send("Walk");
  await expect(page.getByText("Nearly there.")).toBeInViewport();
  expect(await hermes.transcript.getByRole("article").count()).toBeLessThan(30);

  await page.reload();
  await expect(page.getByText("Nearly there.")).toBeInViewport();

  await hermes.transcript.hover();
  await page.mouse.wheel(0, -1500);
  await expect(hermes.button("Latest")).toBeVisible();
  await hermes.release();
  await expect(hermes.button("Send")).toBeVisible();
  await expect(page.getByText("The end.")).not.toBeInViewport();
  await hermes.button("Latest").click();
  await expect(page.getByText("The end.")).toBeInViewport();
});

test("holds up in a small window with words that never break", async ({ hermes, page }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  const long = "x".repeat(400);
  await hermes.open(
    { text: `${long}\n\n\`\`\`\n${long}\n\`\`\``, calls: [{ name: "terminal", args: { command: `echo ${long}` } }] },
    { text: "Done." },
  );
  await hermes.send(long);
  await hermes.answers("Done.");
  expect(await hermes.transcript.evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0);
  await expect(hermes.button("Send")).toBeInViewport({ ratio: 1 });
});

test("keeps the chosen theme", async ({ hermes, page }) => {
  await hermes.open();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(251, 250, 248)");
  await hermes.button("Theme").click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(22, 21, 20)");
});

test("keeps a reply's tildes and line breaks", async ({ hermes }) => {
  await hermes.open({ text: "Copy ~/x:~/y in 10~20 or 30~40 s\nName: Ann" });
  await hermes.send("How?");
  await hermes.answers("Copy ~/x:~/y in 10~20 or 30~40 s");
  await expect(hermes.transcript.locator("br")).toHaveCount(1);
});

test("a reply of just a number or a sign is no list", async ({ hermes }) => {
  await hermes.open();
  const reply = hermes.transcript.getByRole("article", { name: "Hermes" }).last();
  for (const [text, shown, items] of [
    ["42.", "42.", 0],
    ["+", "+", 0],
    ["1969)\n\nThat year.", "1969)", 0],
    ["1. 7.\n2. Eight", "7.", 2],
  ] as const) {
    await hermes.script({ text });
    await hermes.send("And?");
    await hermes.answers(shown);
    await expect(reply.getByRole("listitem")).toHaveCount(items);
  }
});

test("a reaction sits on its message, through a reload, until it is taken back", async ({ hermes, page }) => {
  hermes.configure("display: {message_reactions: true}\n");
  const react = (args) => call("react_to_message", args);
  await hermes.open(react({ emoji: "🎉" }), { text: "Well done." }, react({ emoji: "", messages_back: 1 }), {
    text: "Sorry.",
  });
  await hermes.send("I passed");
  await hermes.answers("Well done.");
  await page.reload();
  const reaction = page.getByRole("img", { name: "Hermes reacted with 🎉" });
  await expect(reaction).toBeVisible();
  await hermes.send("It was a joke");
  await hermes.answers("Sorry.");
  await expect(reaction).toBeHidden();
});
