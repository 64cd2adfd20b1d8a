// Prints how the preview does, from the pointer to the canvas. It asserts no times.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "./hermes";
import { test } from "./pane";

/** The CPU seconds used so far by a process and its descendants. Linux only. */
function cpu(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  const children =
    execFileSync("sh", ["-c", `cat /proc/${pid}/task/*/children`], { encoding: "utf8" }).match(/\d+/g) ?? [];
  return (Number(fields[11]) + Number(fields[12])) / 100 + children.reduce((sum, child) => sum + cpu(Number(child)), 0);
}

test("the preview", async ({ hermes, pane, page }) => {
  test.setTimeout(5 * 60_000);
  await page.setViewportSize({ width: 1776, height: 808 }); // which makes the page 800 by 700
  await pane.show(`<button class=box onclick="textContent++">0</button>
    <button class=box onclick="b.animate([{ marginLeft: 0 }, { marginLeft: '600px' }], { duration: 4500, iterations: Infinity })"></button>
    <div id=b style="width: 80px; height: 80px; background: teal"></div>
    ${"<p>Some ordinary paragraph text, long enough to fill one line of the page for the encoder to work on.".repeat(30)}`);
  const times = await page.evaluateHandle(() => {
    const times = { released: 0, drawn: [] as number[] };
    addEventListener("mouseup", (event) => Object.assign(times, { released: event.timeStamp, drawn: [] }), true);
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...args) {
      drawImage.apply(this, args);
      times.drawn.push(performance.now());
    };
    return times;
  });
  async function load(label: string) {
    if (process.platform !== "linux") return;
    await page.waitForTimeout(30_000); // the browser tidies up after its start and after any work
    const before = cpu(hermes.dashboard.pid);
    await page.waitForTimeout(20_000);
    console.log(`CPU of Hermes and its browser, ${label}: ${((cpu(hermes.dashboard.pid) - before) * 5).toFixed(1)}%`);
  }

  const latencies: number[] = [];
  await page.mouse.move(...(await pane.at(50, 25)));
  for (let i = 0; i < 21; i++) {
    await page.mouse.down();
    await page.waitForTimeout(200); // so that the pressed button's frame is not taken for the click's
    await page.mouse.up();
    await page.waitForTimeout(300);
    latencies.push(await times.evaluate(({ released, drawn }) => drawn[0] - released));
  }
  console.log(`Picture: ${await pane.canvas.evaluate((c: HTMLCanvasElement) => `${c.width} by ${c.height}`)}`);
  console.log(`Click to paint: median ${latencies.sort((a, b) => a - b)[10].toFixed(0)} ms`);
  await load("still page");

  await pane.click(50, 75);
  await page.waitForTimeout(4500);
  const drawn = await times.evaluate(({ drawn }) => drawn);
  expect(drawn.length).toBeGreaterThan(1);
  console.log(`Animation: ${((1000 * (drawn.length - 1)) / (drawn.at(-1) - drawn[0])).toFixed(0)} frames/s`);
  await hermes.button("Hide the preview").click();
  await load("hidden animated page");
});
