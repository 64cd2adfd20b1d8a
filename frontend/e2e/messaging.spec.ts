import { createInterface } from "node:readline";
import { built, expect, shell, test } from "./hermes";

test("a platform is set up, a stranger is let in, and their chat shows live", async ({ hermes, page }) => {
  const bot = hermes.spawn(built("tools/botserver"), ["33"]);
  const lines: string[] = [];
  createInterface(bot.stdout).on("line", (line) => lines.push(line));
  await expect.poll(() => lines.length).toBeGreaterThan(0);
  const { TELEGRAM_BOT_TOKEN: token, ...address } = JSON.parse(lines[0]);
  const say = (Text: string) => bot.stdin.write(`${JSON.stringify({ Chat: "33", User: "33", Text })}\n`);
  const gets = (text: string) => expect.poll(() => lines.at(-1)).toContain(text);
  hermes.env = address;
  hermes.configure("approvals: {mode: manual}\n");
  await hermes.open(shell("chmod o+w notes.txt"), { text: "It is loose." });

  await hermes.button("Messaging").click();
  const telegram = page.getByRole("listitem", { name: "Telegram" });
  await telegram.getByRole("button", { name: "Set up" }).click();
  const field = page.getByRole("dialog").getByLabel(/token/i);
  await field.fill("123456:wrong-wrong-wrong");
  await hermes.button("Connect").click();
  await expect(page.getByRole("alert")).toContainText("could not be connected");
  await hermes.isAccessible();
  await field.fill(token);
  await field.press("Enter");
  await expect(telegram).toContainText("Nobody is on the allowlist");
  expect(hermes.read("~/.hermes/.env")).toContain(token);

  await page.getByRole("switch", { name: "Answer messages while this app runs" }).click();
  await expect(telegram).toContainText("Connected as");
  say("hello?");
  await gets("hermes pairing approve");
  await expect(telegram).toContainText("asks to use Hermes");
  await hermes.isAccessible();
  await hermes.button("Let in").click();
  await expect(telegram).toContainText("was let in");

  say("loosen the notes");
  await gets("chmod o+w");
  await hermes.chats.getByText("loosen the notes").click();
  await expect(hermes.chats).toContainText("Telegram");
  await hermes.button(/^Allow once/).click();
  await hermes.answers("It is loose.");
  await gets("It is loose.");
  await gets("no longer waits");

  await hermes.button("Messaging").click();
  await page.getByRole("switch", { name: "Answer messages while this app runs" }).click();
  await expect(page.getByText("Nothing answers now")).toBeVisible();
});

test("shutting someone out says where they are still let in", async ({ hermes, page }) => {
  hermes.write("~/.hermes/.env", "GATEWAY_ALLOWED_USERS=22\n");
  hermes.write("~/.hermes/platforms/pairing/telegram-approved.json", '{"22": {"user_name": "Bo"}}');
  await hermes.open();

  await hermes.button("Messaging").click();
  await hermes.button("Shut out").click();
  const telegram = page.getByRole("listitem", { name: "Telegram" });
  await expect(telegram).not.toContainText("was let in");
  await expect(telegram.getByRole("alert")).toContainText("22 is still let in on telegram by GATEWAY_ALLOWED_USERS");
});
