import { call, expect, test } from "./hermes";

const usage = (input: number, cached = 0) => ({ input, cached, output: 500 });

test("draws the context, and summarises it on request", async ({ hermes, page }) => {
  hermes.configure("  context_length: 40000\n");
  hermes.write("AGENTS.md", "Use tabs.");
  await hermes.open({ text: `${"Words. ".repeat(3000)}First.`, usage: usage(15_500) });
  await hermes.send("/title Long");
  await hermes.send("Tell me all");
  await hermes.answers("First.");
  await hermes.script({ text: "Second.", usage: usage(19_500) });
  await hermes.send("And more");
  await hermes.answers("Second.");

  await hermes.button("20k of 40k").click();
  const parts = page.getByRole("table", { name: "Context" });
  await expect(hermes.note).toContainText("Older messages are summarised at 30k");
  await expect(parts).toContainText(/System prompt.*Tools.*Rules.*Conversation.*Free20,00050\.0%/);
  await hermes.isAccessible();

  await hermes.script({ bare: true, hold: true, text: "<notes>The user wants to be told <b>all</b> of it.</notes>" });
  await hermes.send("/compress here 1");
  await expect(hermes.transcript).toContainText("Summarising the older messages");
  await expect.poll(async () => (await hermes.control("/_requests")).length).toBe(3);
  await hermes.release();
  await hermes.button(/^Summarised the earlier messages, from about 20,000 tokens to/).click();
  await expect(hermes.transcript).toContainText("told <b>all</b> of it");
  await expect(page.getByText("Hermes has finished.")).toBeAttached();
  await expect(hermes.button("Continue")).toHaveCount(0);
  await expect(hermes.button("20k of 40k")).toHaveCount(0);

  await hermes.send("/context all");
  await expect(hermes.note).toContainText("Summarised 1 time");
  await expect(parts).toContainText(/Tools.*terminal.*Summary/);
  await hermes.send("/undo");
  await expect(hermes.button("16k of 40k")).toBeVisible();
});

test("charts tokens, cost and tools", async ({ hermes, page }) => {
  hermes.configure("  pricing: {input: 10, output: 100}\n");
  const read = (path: string) => ({ ...call("read_file", { path }), usage: usage(1500, 8000) });
  await hermes.open(read("notes.txt"), read("absent"), { text: "Red.", usage: usage(1500, 8000) });
  await hermes.send("/insights 7");
  await expect(page.getByText("Nothing in this period")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(hermes.composer).toBeFocused();
  await hermes.send("/insights soon");
  await expect(hermes.note).toContainText("must be from 1 to 3650");
  await hermes.send("/title Colours");
  await hermes.send("What colour?");
  await hermes.answers("Red.");
  await hermes.send("/branch Copy");
  await expect(page.getByRole("heading", { name: "Copy" })).toBeVisible();

  await hermes.send("/insights");
  await expect(page.getByRole("definition")).toHaveText(["1", "1", "2", "30k", /\$0\.4[34]/]);
  await expect(page.getByRole("table", { name: "Tools" }).getByRole("row").last()).toHaveText("read_file21");
  const chart = page.getByRole("slider", { name: "Tokens over time" });
  await chart.focus();
  await expect(chart).toHaveAttribute("aria-valuetext", /From cache 24k, Input 4\.5k, Output 1\.5k/);
  await chart.press("ArrowLeft");
  await expect(chart).toHaveAttribute("aria-valuetext", /From cache 0, Input 0, Output 0/);
  await hermes.isAccessible();
  await hermes.button("365 days").click();
  await expect(chart).toHaveAttribute("aria-valuemax", "52");
});
