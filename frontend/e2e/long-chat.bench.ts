// Prints how the front end does in a long chat. It asserts no times.
import { expect, test } from "./hermes";

const exchanges = 300;
const reply = (n: number) =>
  `Reply ${n}. ${"Some **prose** with `code` in it. ".repeat(15)}\n\n\`\`\`go\n${'fmt.Println("line", 1) // note\n'.repeat(15)}\`\`\`\n\nEnd ${n}.`;

test("a long chat", async ({ hermes, page, context }) => {
  test.setTimeout(15 * 60_000);
  hermes.configure("  context_length: 1000000\ndisplay: {busy_input_mode: queue}\n");
  await hermes.open(...Array.from({ length: exchanges }, (_, n) => ({ text: reply(n + 1) })));
  for (let n = 1; n <= exchanges; n++) await hermes.send(`Question ${n}`);
  await hermes.answers(`End ${exchanges}.`);

  await page.reload();
  await expect(page.getByText(`End ${exchanges}.`)).toBeInViewport();

  /** From a key's event to the end of the frame that shows it. */
  async function typing(label: string) {
    const times = await page.evaluateHandle(() => {
      const times: number[] = [];
      window.onkeydown = ({ timeStamp }) =>
        void requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));
      return times;
    });
    await hermes.composer.pressSequentially("the quick brown fox ".repeat(5), { delay: 50 });
    const sorted = (await times.jsonValue()).sort((a, b) => a - b);
    const at = (share: number) => sorted[Math.floor(sorted.length * share)].toFixed(0);
    console.log(`Key to frame, ${label}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
  }
  await typing("idle");
  await hermes.script({ text: `${reply(0)}\n\n`.repeat(10), chunkDelayMs: 10 });
  await hermes.send("Go on");
  await typing("while a reply streams");
  await expect(page.getByText("Hermes is working.")).toBeHidden();

  await hermes.composer.blur(); // a blinking caret is work too
  const devtools = await context.newCDPSession(page);
  await devtools.send("Performance.enable");
  const busy = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find((m) => m.name === "TaskDuration").value;
  const before = await busy();
  await page.waitForTimeout(5000);
  console.log(`Main thread busy afterwards: ${(((await busy()) - before) * 20).toFixed(2)}%`);
});
