// Prints how the front end does in a long chat, beside a short one. It asserts no times.
import { expect, test } from "./hermes";

const chats = { Short: 20, Long: 10_000 };
const reply = `${"Some **prose** with `code` in it. ".repeat(15)}\n\n\`\`\`go\n${'fmt.Println("line", 1) // note\n'.repeat(15)}\`\`\`\n\n`;
const median = (times: number[]) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];

/** In the page: from a click to the end of the first frame that has the text in view. */
const timeToShow = (text: string) => ({
  time: new Promise<number>((resolve) => {
    window.onclick = ({ timeStamp }) => {
      requestAnimationFrame(function look() {
        const end = [...document.querySelectorAll("article p")].find((p) => p.textContent === text);
        const bottom = end?.getBoundingClientRect().bottom ?? Number.POSITIVE_INFINITY;
        if (bottom < innerHeight) setTimeout(() => resolve(performance.now() - timeStamp));
        else requestAnimationFrame(look);
      });
    };
  }),
});

/** In the page: from each key's event to the end of the frame that shows it. */
function timeKeys() {
  const times: number[] = [];
  window.onkeydown = ({ timeStamp }) =>
    void requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));
  return times;
}

test("a long chat", async ({ hermes, page }) => {
  test.setTimeout(15 * 60_000);
  hermes.configure("  context_length: 100000000\n");
  for (const [title, messages] of Object.entries(chats)) await hermes.store(title, messages);
  await hermes.open();
  const open = (title: string) => hermes.button(new RegExp(`^${title} `)).click();

  async function compare(what: string, rounds: number, measure: (title: string) => Promise<number[]>) {
    const [short, long]: number[][] = [[], []];
    for (let round = 0; round < rounds; round++) {
      short.push(...(await measure("Short")));
      long.push(...(await measure("Long")));
    }
    const [a, b] = [median(short), median(long)];
    console.log(
      `${what}: ${a.toFixed(1)} ms in a short chat, ${b.toFixed(1)} ms in a long one, ${(b / a).toFixed(2)}x`,
    );
  }

  await compare("Opening", 11, async (title) => {
    // A new process has neither chat in memory.
    await page.goto("about:blank");
    await hermes.stop();
    await hermes.open();
    await page.mouse.move(100, 100);
    await page.waitForTimeout(1500);
    const shown = await page.evaluateHandle(timeToShow, `End ${chats[title] / 4}.`);
    await open(title);
    return [await shown.evaluate(({ time }) => time)];
  });

  await compare("Key to frame while a reply streams", 3, async (title) => {
    await open(title);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    await hermes.script({ text: `Begun. ${reply.repeat(10)}Ended.`, chunkDelayMs: 10, withTools: true });
    await hermes.send("Go on");
    await expect(page.getByText("Begun.").last()).toBeInViewport();
    const times = await page.evaluateHandle(timeKeys);
    await hermes.composer.pressSequentially("the quick brown fox ".repeat(5), { delay: 50 });
    await expect(page.getByText("Hermes is working.")).toBeAttached();
    await hermes.answers("Ended.");
    return times.jsonValue();
  });
});
