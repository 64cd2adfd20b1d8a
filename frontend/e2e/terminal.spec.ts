import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import type { Page, WebSocketRoute } from "@playwright/test";
import { call, expect, type Hermes, test } from "./hermes";

const pane = (page: Page) => page.getByRole("region", { name: "Terminal" });
const screen = (page: Page) => pane(page).locator(".xterm-rows");
const input = (page: Page) => page.getByRole("textbox", { name: "Terminal input" });
const tabs = (page: Page) => pane(page).getByRole("listitem");

async function openTerminal(hermes: Hermes, ...steps: object[]) {
  await hermes.open(...steps);
  await hermes.page.keyboard.press("Control+`");
  await expect(input(hermes.page)).toBeFocused();
  await expect(screen(hermes.page)).toContainText(/[$#]/);
}

async function run(page: Page, command: string) {
  await page.keyboard.insertText(command);
  await page.keyboard.press("Enter");
}

/** The middle of the row that holds only this text, near its start. */
async function pointAt(page: Page, text: string) {
  const row = screen(page).locator("> div", { hasText: new RegExp(`^${text}\\s*$`) });
  await expect(row).toBeVisible();
  const box = await row.boundingBox();
  return [(box?.x ?? 0) + 20, (box?.y ?? 0) + (box?.height ?? 0) / 2] as const;
}

const lastResult = async (hermes: Hermes) => JSON.parse((await hermes.lastRequest()).messages.at(-1).text);

test("a shell runs in the chat's folder, without keys, and takes the shortcuts", async ({ hermes, page }) => {
  hermes.env.OPENAI_API_KEY = "model-key-0123456789";
  hermes.write("~/.hermes/.env", "TELEGRAM_BOT_TOKEN=bot-key-0123456789\n");
  await openTerminal(hermes);
  await run(page, 'cat notes.txt; echo "keys:$OPENAI_API_KEY$TELEGRAM_BOT_TOKEN."');
  await expect(screen(page)).toContainText("colour: red");
  await expect(screen(page)).toContainText("keys:.");
  await hermes.isAccessible();

  await run(page, "clear; stty -icanon -iexten; echo ready$?; head -c6 | od -An -tx1; stty sane");
  await expect(screen(page)).toContainText("ready0");
  for (const key of ["Control+b", "Control+f", "Control+k", "Control+n", "Control+o", "Escape"])
    await page.keyboard.press(key);
  await expect(screen(page)).toContainText("02 06 0b 0e 0f 1b");
  await expect(hermes.chats).toBeVisible();

  await page.keyboard.press("Control+`");
  await expect(pane(page)).toBeHidden();
  await expect(hermes.composer).toBeFocused();
  await page.keyboard.press("Control+`");
  await expect(input(page)).toBeFocused();
  await expect(screen(page)).toContainText("02 06 0b 0e 0f 1b");

  await page.keyboard.press("Control+Shift+`");
  await expect(tabs(page)).toHaveCount(2);
  await expect(screen(page)).not.toContainText("02 06");
  await expect(input(page)).toBeFocused();
  await run(page, String.raw`printf '\033]0;<b>build</b>\007'`);
  await expect(tabs(page).last()).toHaveText("<b>build</b>");
  await run(page, "exit 3");
  await expect(pane(page).getByRole("status")).toHaveText("The shell ended with code 3.");
  await hermes.button("Close the tab").click();
  await expect(tabs(page)).toHaveCount(1);
  await expect(screen(page)).toContainText("02 06");
});

test("vim and top work, and outlast a flood, a reload and a change of size", async ({ hermes, page }) => {
  await openTerminal(hermes);
  // Each program throws away what is typed while it ends.
  await run(page, "top; echo left$?");
  await expect(screen(page)).toContainText("load average");
  await page.keyboard.press("q");
  await expect(screen(page)).toContainText("left0");

  // The flood pushes vim's start out of what Hermes keeps.
  await run(page, "clear; vi -u NONE -N notes.txt; echo saved$?");
  await expect(screen(page)).toContainText("colour: red");
  await run(page, ":silent !head -c 1500000 /dev/zero; touch flooded");
  await expect.poll(() => existsSync(hermes.path("flooded"))).toBe(true);
  await page.setViewportSize({ width: 1000, height: 700 });
  await page.reload();
  await expect(screen(page)).toContainText("colour: red");
  await input(page).focus();
  await page.keyboard.type("A and blue");
  await page.keyboard.press("Escape");
  await run(page, ":wq");
  await expect(screen(page)).toContainText("saved0");
  expect(hermes.read("notes.txt")).toBe("colour: red and blue\n");

  await run(page, "clear; echo size $(stty size)");
  await expect(screen(page)).toContainText(`size ${await screen(page).locator("> div").count()} `);
});

test("a flood leaves the window working, and Ctrl+C ends it", async ({ hermes, page }) => {
  await openTerminal(hermes, { text: "Still here." });
  await run(page, "yes flood$$");
  await expect(screen(page)).toContainText(/flood\d+/);
  await hermes.send("Are you there?");
  await hermes.answers("Still here.");
  await input(page).press("Control+c");
  await run(page, "echo calm$((1+1))");
  await expect(screen(page)).toContainText("calm2");
});

test("output resumes after a dropped connection, with no question answered twice", async ({ hermes, page }) => {
  let socket: WebSocketRoute | undefined;
  await page.routeWebSocket(/socket/, (route) => {
    socket = route;
    route.connectToServer();
  });
  await openTerminal(hermes);
  const ask = String.raw`stty -icanon -echo; printf '\033[5n'; head -c4 >/dev/null; stty sane`;
  await run(page, `clear; ${ask}; echo one; until [ -e go ]; do sleep 0.05; done; echo two`);
  await expect(screen(page)).toHaveText(/^one\s*$/);
  await socket?.close();
  hermes.write("go", "");
  await expect(screen(page)).toHaveText(/^one\s*two\s*[$#]\s*$/);

  await page.reload();
  await expect(screen(page)).toContainText("two");
  await input(page).focus();
  await run(page, "echo three");
  await expect(screen(page)).toHaveText(/^one\s*two\s*[$#] echo three\s*three\s*[$#]\s*$/);
});

test("a shell knows nothing of the socket's secret, and dies with Hermes", async ({ hermes, page }) => {
  await openTerminal(hermes);
  await run(page, "env >env; mkfifo held; echo made$?; nohup sleep 600 >held &");
  await expect(screen(page)).toContainText("made0");
  expect(hermes.read("env")).not.toContain(await page.evaluate(() => sessionStorage.getItem("secret")));
  const held = await open(hermes.path("held"));
  hermes.dashboard.kill("SIGKILL");
  expect(await held.readFile("utf8")).toBe(""); // it ends when sleep does
  await held.close();
});

test("search, copy, paste, links and selection to chat", async ({ hermes, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openTerminal(hermes);
  await run(page, "clear; echo needle; seq 300; echo haystack");
  await expect(screen(page)).toContainText(/300\s*haystack/);
  await page.keyboard.press("Control+Shift+F");
  await page.keyboard.type("needle");
  await expect(screen(page)).toContainText("needle");
  await expect(pane(page).getByRole("status")).toHaveText(/\d of \d/);
  await hermes.isAccessible();
  await page.keyboard.press("Escape");
  await expect(input(page)).toBeFocused();

  await run(page, "clear; echo haystack");
  await expect(screen(page)).not.toContainText(/needle|300/);
  await page.mouse.dblclick(...(await pointAt(page, "haystack")));
  await page.keyboard.press("Control+Shift+C");
  await hermes.button("Add to chat").click();
  await expect(hermes.composer).toHaveValue("```text\nhaystack\n```\n");
  await input(page).focus();
  await page.keyboard.insertText("echo in-");
  await page.keyboard.press("Control+Shift+V");
  await page.keyboard.press("Enter");
  await pointAt(page, "in-haystack");

  await page.evaluate(() =>
    Object.assign(window, { open: (url: string) => document.body.setAttribute("data-opened", url) }),
  );
  const hidden = String.raw`\033]8;;https://hidden.invalid/\007harmless\033]8;;\007\n`;
  await run(page, String.raw`clear; printf '${hidden}\033]52;c;eA==\007https://plain.invalid/\n'`);
  await page.mouse.move(...(await pointAt(page, "https://plain.invalid/")));
  await page.mouse.move(...(await pointAt(page, "harmless")));
  await expect(pane(page).getByTitle(/click to open https:\/\/hidden.invalid/)).toBeVisible();
  await page.mouse.click(...(await pointAt(page, "harmless")));
  await expect(page.locator("body")).not.toHaveAttribute("data-opened");
  await page.mouse.click(...(await pointAt(page, "https://plain.invalid/")));
  await expect(page.locator("body")).toHaveAttribute("data-opened", "https://plain.invalid/");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("haystack");

  await page.emulateMedia({ colorScheme: "dark" });
  await expect(screen(page)).toHaveCSS("color", "rgb(236, 233, 227)");
});

test("the agent reads the terminal, hidden or not, and its processes get tabs", async ({ hermes, page }) => {
  hermes.write("~/.hermes/.env", "DEPLOY_TOKEN=hush-0123456789abcdef\n");
  const read = [call("read_terminal", {}), { text: "Read." }];
  await hermes.open(...read);
  await hermes.send("Look");
  await hermes.answers("Read.");
  expect((await lastResult(hermes)).error).toContain("no terminal is open");

  const command = "echo serving with $DEPLOY_TOKEN; cat";
  await hermes.script(call("terminal", { command, background: true }), { text: "Started." });
  await hermes.send("Serve");
  await hermes.answers("Started.");
  const { session_id } = await lastResult(hermes);
  await expect(pane(page)).toBeHidden();
  await expect(hermes.composer).toBeFocused();
  await page.keyboard.press("Control+`");
  await expect(screen(page)).toContainText("serving with [redacted secret]");
  await expect(tabs(page).getByRole("img", { name: "Running" })).toBeVisible();
  await hermes.isAccessible();

  await hermes.button("New terminal").click();
  await expect(input(page)).toBeFocused();
  await run(page, "clear; seq 100; printf '%40s%s\\n' ' ' $DEPLOY_TOKEN $DEPLOY_TOKEN; echo done$?");
  await expect(screen(page)).toContainText("done0");
  await page.keyboard.press("Control+`");
  await hermes.script(call("read_terminal", { start_line: 0, count: 500 }), { text: "Seen." });
  await hermes.send("Look again");
  await hermes.answers("Seen.");
  const seen = await lastResult(hermes);
  expect(seen.text).toMatch(/\n99\n100\n +\[redacted secret\]/);
  expect(seen.text).not.toContain("hush");
  expect(seen.end).toBe(seen.total_lines);

  await hermes.script(call("close_terminal", { process_id: session_id }), { text: "Closed." });
  await hermes.send("Tidy up");
  await hermes.answers("Closed.");
  expect(await lastResult(hermes)).toMatchObject({ success: true, process_status: "running" });
  await page.keyboard.press("Control+`");
  await expect(tabs(page)).toHaveText(["sh"]);
});

test("a paste past the limit is refused", async ({ hermes, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openTerminal(hermes);
  await page.evaluate(() => navigator.clipboard.writeText("x".repeat((1 << 20) + 1)));
  await page.keyboard.press("Control+Shift+V");
  await expect(hermes.note).toContainText("limit of 1 MiB");
  await expect(screen(page)).not.toContainText("xxxx");
});
