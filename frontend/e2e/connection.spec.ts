import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { expect, shell, test } from "./hermes";

/** Stands between the page and the dashboard, as a tunnel would. */
async function link(to: URL) {
  const open = new Set<Socket>();
  const state = { deaf: false };
  const server = createServer((near) => {
    const far = connect(Number(to.port), to.hostname);
    near.pipe(far);
    far.on("data", (data) => state.deaf || near.write(data));
    for (const socket of [near, far]) open.add(socket.on("error", () => {}));
  }).listen(0, "127.0.0.1");
  await once(server.unref(), "listening");
  const url = Object.assign(new URL(to), { port: server.address().port }).href;
  function cut() {
    for (const socket of open) socket.destroy();
    open.clear();
    state.deaf = false;
  }
  return { url, state, cut };
}

test("a connection that keeps dropping loses nothing and doubles nothing", async ({ hermes, page }) => {
  const words = Array.from({ length: 150 }, (_, n) => `w${n}`).join(" ");
  await hermes.script({ text: words, chunkDelayMs: 20 }, shell("echo once >> count"), { text: "Counted." });
  const address = await hermes.firstLine(hermes.cli("dashboard", "--port", "0", "--no-open"));
  const { url, state, cut } = await link(new URL(address));
  await page.goto(url);
  await expect(hermes.composer).toBeFocused();

  await hermes.send("Recite");
  const reply = hermes.transcript.getByRole("article", { name: "Hermes" });
  for (const word of ["w10 ", "w60 ", "w110 "]) {
    await expect(reply).toContainText(word);
    expect(words).toContain((await reply.locator("p").textContent()).trim());
    const again = page.waitForEvent("websocket");
    cut();
    await again;
    await expect(page.getByRole("alert")).toBeHidden();
  }
  await hermes.answers(words);
  await expect(reply.locator("p")).toHaveText([words]);

  await hermes.send("/title Back");
  await expect(hermes.note).toContainText("Title: Back");

  // The message arrives, but the page never hears so, and sends it again.
  state.deaf = true;
  await hermes.send("Count");
  await expect.poll(async () => JSON.stringify(await hermes.lastRequest())).toContain("exit_code");
  cut();
  await hermes.answers("Counted.");
  await expect(hermes.transcript.getByRole("article", { name: "You" })).toContainText(["Recite", "Count"]);
  await expect(hermes.transcript.getByRole("article", { name: "You" })).toHaveCount(2);
  await expect(hermes.composer).toHaveValue("");
  expect(hermes.read("count")).toBe("once\n");
});

test("a new chat keeps its draft and its folder when the dashboard is restarted", async ({ hermes, page }) => {
  hermes.env.HERMES_DASHBOARD_TOKEN = "the-same-at-every-start";
  hermes.write("~/other/a.txt", "");
  await hermes.open({ text: "Hello." });
  await page.keyboard.press("Control+o");
  await page.getByRole("dialog").getByRole("textbox").fill(hermes.path("~/other"));
  await page.keyboard.press("Enter");
  await expect(page.locator("header")).toContainText("~/other");
  await hermes.composer.fill("not sent yet");
  const chat = () => page.evaluate(() => sessionStorage.getItem("chat"));
  const forgotten = await chat();

  await hermes.stop();
  await expect(page.getByRole("alert")).toContainText("The connection to Hermes is lost");
  hermes.cli("dashboard", "--port", new URL(page.url()).port, "--no-open");
  await expect.poll(chat).not.toBe(forgotten);
  await expect(page.locator("header")).toContainText("~/other");
  await expect(hermes.composer).toHaveValue("not sent yet");
  await page.keyboard.press("Enter");
  await hermes.answers("Hello.");
});

test.describe("over a slow connection", () => {
  test.use({ lag: 300 });

  test("what was typed just before a reload is still there", async ({ hermes, page }) => {
    await hermes.open();
    await hermes.composer.fill("a long task");
    await page.reload();
    await expect(hermes.composer).toHaveValue("a long task");
  });
});

test("a result that was on its way as the user left its chat shows on return", async ({ hermes, page }) => {
  let received = "";
  await page.routeWebSocket(/socket/, (near) => {
    const far = near.connectToServer();
    near.onMessage((message) => message.includes('"unwatch"') || far.send(message));
    far.onMessage((message) => {
      received += message;
      near.send(message);
    });
  });
  await hermes.open({ text: "Three.", hold: true });
  await hermes.send("/title Main");
  await hermes.send("/background Count");
  await hermes.chats.getByRole("button", { name: /^Count/ }).click();
  await expect(hermes.transcript).toContainText("Three.");
  await hermes.release();
  await expect.poll(() => received).toContain('"news"');
  await hermes.chats.getByRole("button", { name: /^Main/ }).click();
  await expect(hermes.note).toContainText("Three.");
});
