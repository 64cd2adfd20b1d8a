// The fixture: the built program's dashboard, with a home folder, a project and a model server of its own.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

export const built = (path: string) => resolve(import.meta.dirname, "../../build", path);
const program = process.env.HERMES_BIN ?? built("bin/headless/hermes");

export const call = (name: string, args: object) => ({ calls: [{ name, args }] });
export const shell = (command: string) => call("terminal", { command });

export class Hermes {
  home = realpathSync(mkdtempSync(join(tmpdir(), "hermes-")));
  env: Record<string, string | undefined> = {};
  modelURL = "";
  /** What every config.yaml ends with. */
  settings = "";
  dashboard: ReturnType<Hermes["spawn"]>;
  private children: ChildProcess[] = [];

  constructor(public page: Page) {
    this.write("notes.txt", "colour: red\n");
  }

  /** A file in the project, or in the home folder if it starts with ~/. */
  path = (name: string) => (name.startsWith("~/") ? join(this.home, name.slice(2)) : join(this.home, "project", name));
  read = (name: string) => readFileSync(this.path(name), "utf8");
  write(name: string, text: string) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  /** Writes a config.yaml in which more follows the model section, and can continue it. */
  configure(more = "") {
    const model = `model:\n  default: test-model\n  provider: custom\n  base_url: ${this.modelURL}\n`;
    // Written in place, it could be read while empty, and be taken for the last good settings.
    this.write("~/.hermes/config.new", model + more + this.settings);
    renameSync(this.path("~/.hermes/config.new"), this.path("~/.hermes/config.yaml"));
  }

  spawn(path: string, args: string[], more = {}) {
    const env = {
      PATH: process.env.PATH,
      SYSTEMROOT: process.env.SYSTEMROOT,
      SHELL: "/bin/sh",
      HOME: this.home,
      USERPROFILE: this.home,
      HERMES_HOME: this.path("~/.hermes"),
      HERMES_LOCAL_SERVERS: this.modelURL,
      ...this.env,
      ...more,
    };
    const child = spawn(path, args, { cwd: this.path(""), env, stdio: ["pipe", "pipe", "ignore"] });
    this.children.push(child);
    return child;
  }

  cli = (...args: string[]) => this.spawn(program, args);

  /** Runs the chat in a terminal, which util-linux's script provides. */
  terminal() {
    const child = this.spawn("script", ["-qfc", 'exec "$HERMES"', "/dev/null"], { HERMES: program, TERM: "xterm" });
    let printed = "";
    child.stdout.on("data", (data) => (printed += data));
    return {
      send: (text: string) => child.stdin.write(`${text}\r`),
      shows: (text: string) => expect.poll(() => printed).toContain(text),
    };
  }

  async firstLine(child: ReturnType<Hermes["spawn"]>) {
    for await (const line of createInterface(child.stdout)) return line;
    throw new Error(`${child.spawnfile} printed nothing`);
  }

  async startModel(...args: string[]) {
    this.modelURL = await this.firstLine(this.spawn(built("tools/modelserver"), args));
  }

  /** Stores a chat whose nth exchange goes from "Question n." to "End n." in four messages. */
  async store(title: string, messages: number, ...flags: string[]) {
    const where = ["-home", this.path("~/.hermes"), "-dir", this.path(""), ...flags];
    const child = this.spawn(built("tools/longchat"), [...where, "-title", title, "-messages", String(messages)]);
    expect(await once(child, "exit")).toEqual([0, null]);
  }

  async control(path: string, body?: unknown) {
    const init = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(new URL(path, this.modelURL), init);
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return text ? JSON.parse(text) : undefined;
  }

  script = (...steps: object[]) => this.control("/_script", steps);
  /** Lets the reply that is being held go on. */
  release = () => this.control("/_release", {});
  /** The latest request of a turn. Those for titles offer no tools. */
  lastRequest = async () => (await this.control("/_requests")).findLast((request) => request.tools?.length);

  /** All that the engine has stored for the window, such as its layout and drafts. */
  remembered = async () => JSON.stringify(await this.page.evaluate("go.bridge.Window.Preferences()"));

  /** Starts the dashboard and goes to it. */
  async visit() {
    this.dashboard = this.cli("dashboard", "--port", "0", "--no-open");
    await this.page.goto(await this.firstLine(this.dashboard));
  }

  async stop() {
    this.dashboard.kill();
    await once(this.dashboard, "exit");
  }

  /** Opens a new chat with a model that will give these replies. */
  async open(...steps: object[]) {
    await this.script(...steps);
    await this.visit();
    await expect(this.composer).toBeFocused();
  }

  get composer() {
    return this.page.getByRole("textbox", { name: "Message", exact: true });
  }
  get transcript() {
    return this.page.getByRole("region", { name: "Transcript" });
  }
  get chats() {
    return this.page.getByRole("navigation", { name: "Chats" });
  }
  get note() {
    return this.page.getByRole("region", { name: "Note" });
  }
  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });

  async send(text: string) {
    await this.composer.fill(text);
    await this.composer.press("Enter");
  }

  /** Waits for the turn to end with this text. */
  async answers(text: string) {
    await expect(this.transcript.getByRole("article", { name: "Hermes" }).last()).toContainText(text);
    await expect(this.page.getByRole("status").last()).toHaveText("Hermes has finished.");
  }

  async isAccessible() {
    const { violations } = await new AxeBuilder({ page: this.page })
      .withTags(["wcag2a", "wcag2aa", "wcag21aa"])
      .analyze();
    expect(violations.flatMap((v) => v.nodes.map((node) => `${v.id}: ${node.html}\n${node.failureSummary}`))).toEqual(
      [],
    );
  }

  async close() {
    for (const child of this.children.reverse()) {
      if (child.kill()) await once(child, "exit");
    }
    await rm(this.home, { recursive: true, maxRetries: 10 }); // their own children may still be writing
  }
}

/** Holds back all that the page and the engine say to each other, and keeps its order. */
const delaySocket = (page: Page, ms: number) =>
  page.routeWebSocket(/./, (near) => {
    const far = near.connectToServer();
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.onMessage((message) => setTimeout(() => to.send(message), ms));
      from.onClose(() => setTimeout(() => to.close(), ms));
    }
  });

export const test = base.extend<{ hermes: Hermes; lag: number }>({
  lag: [0, { option: true }],
  hermes: async ({ page, lag }, use) => {
    if (lag) await delaySocket(page, lag);
    const hermes = new Hermes(page);
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
    try {
      await hermes.startModel();
      hermes.configure();
      await use(hermes);
      expect([...errors, ...((await hermes.control("/_rejections")) ?? [])]).toEqual([]);
    } finally {
      await hermes.close();
    }
  },
});
