import { FitAddon } from "@xterm/addon-fit";
import { SearchAddon } from "@xterm/addon-search";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { create } from "zustand";
import { type console, host, stream } from "../backend";
import { attempt, showNote } from "../conversation/note";
import { mac, pressed } from "../ui/keys";
import { keys } from "./actions";
import { addLinks } from "./links";
import { font, fontLoaded, onThemeChange, themeOf } from "./style";

const maxPaste = 1 << 20;

/** Cancels any unfinished sequence, and resets the terminal. */
const reset = "\x18\x1bc";

/** Outside macOS, Ctrl with a letter belongs to the shell. */
export const withMod = (letter: string) => (mac ? `Mod+${letter}` : `Ctrl+Shift+${letter}`);

/** Keys that xterm.js must leave to the page. */
const passed = ["Ctrl+`", ...Object.values(keys), ...["F", "V"].map(withMod), "Ctrl+PageUp", "Ctrl+PageDown"];

const bytesOf = (base64: string) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** One tab's xterm.js, kept up to date whether or not it is on the page. */
export class Screen {
  readonly terminal: Terminal;
  readonly search = new SearchAddon();
  /** The title that a program has set, and whether any text is selected. */
  readonly useStatus = create(() => ({ title: "", selected: false }));

  private readonly element = Object.assign(document.createElement("div"), { className: "h-full" });
  private readonly fitter = new FitAddon();
  private readonly link;
  private received = 0;
  /** Where the output from before this connection ends, until that has been drawn. */
  private backlog: number | undefined = Number.POSITIVE_INFINITY;
  private waiting: (() => void)[] = [];
  private replaying = false;
  private wantsFocus = false;

  constructor(private readonly tab: console.Tab) {
    const readOnly = !!tab.chat;
    this.terminal = new Terminal({
      ...font,
      allowProposedApi: true,
      scrollback: 5000,
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      disableStdin: readOnly,
      reflowCursorLine: readOnly,
    });
    const { terminal } = this;
    for (const addon of [this.fitter, this.search, new Unicode11Addon()]) terminal.loadAddon(addon);
    terminal.unicode.activeVersion = "11";
    addLinks(terminal);
    terminal.attachCustomKeyEventHandler((event) => this.takesKey(event));
    terminal.onTitleChange((title) => this.useStatus.setState({ title: title.slice(0, 200) }));
    terminal.onSelectionChange(() => this.useStatus.setState({ selected: terminal.hasSelection() }));
    terminal.onData((text) => this.type(text));
    terminal.onBinary((bytes) => this.link.send({ bytes: btoa(bytes) }));
    if (readOnly) terminal.write("\x1b[?25l"); // no cursor
    this.link = stream<console.Input, console.Chunk>("terminal", {
      args: () => ({ tab: tab.id, offset: this.received }) satisfies console.Place,
      message: (chunk) => this.receive(chunk),
    });
  }

  private type(text: string) {
    // What a program asked the terminal long ago has had its answer. Another would be typed at the prompt.
    if (this.replaying && text.startsWith("\x1b")) return;
    if (text.length > maxPaste) showNote({ error: "That is over the terminal's limit of 1 MiB for a paste." });
    else this.link.send({ text });
  }

  private takesKey(event: KeyboardEvent) {
    if (event.type !== "keydown") return true;
    if (!mac && pressed(event, withMod("C"))) {
      event.preventDefault();
      if (this.terminal.hasSelection()) void attempt(host.copy(this.terminal.getSelection()));
      return false;
    }
    if (this.tab.chat) return event.shiftKey && event.key.startsWith("Page"); // it can only scroll
    return !passed.some((keys) => pressed(event, keys));
  }

  /** xterm.js parses later, so whatever must keep its place among the output is queued behind it. */
  private inTurn(action: () => void) {
    this.terminal.write("", action);
  }

  private receive({ opening, data = "", end, reset: incomplete, replay = false }: console.Chunk) {
    this.received = end;
    this.inTurn(() => {
      this.replaying = replay;
      if (opening) this.backlog = opening.end;
      // Earlier output was laid out for the size that the shell has, whatever the pane's is.
      if (opening?.size) this.terminal.resize(opening.size.columns, opening.size.rows);
    });
    if (incomplete) this.terminal.write(reset);
    this.terminal.write(bytesOf(data), () => {
      this.replaying = false;
      this.link.send({ drawn: end });
      if (this.backlog === undefined || end < this.backlog) return;
      this.backlog = undefined;
      this.fit();
      for (const resolve of this.waiting.splice(0)) resolve();
    });
  }

  /** Resolves when all that has been printed so far is on the screen. */
  caughtUp() {
    return new Promise<void>((resolve) =>
      this.backlog === undefined ? this.inTurn(resolve) : this.waiting.push(resolve),
    );
  }

  private fit() {
    if (this.backlog !== undefined || !this.terminal.element || this.element.clientHeight === 0) return;
    this.fitter.fit();
    this.link.send({ size: { columns: this.terminal.cols, rows: this.terminal.rows } });
  }

  /** Shows the screen in an element, and takes its colours from that, until the returned function is called. */
  mount(parent: HTMLElement) {
    const paint = () => {
      this.terminal.options.theme = themeOf(parent);
    };
    const resizing = new ResizeObserver(() => this.fit());
    const stopPainting = onThemeChange(paint);
    let mounted = true;
    parent.append(this.element);
    void fontLoaded().then(() => {
      if (!mounted) return;
      paint();
      if (!this.terminal.element) this.open();
      resizing.observe(parent);
      if (this.wantsFocus) this.focus();
    });
    return () => {
      mounted = this.wantsFocus = false;
      stopPainting();
      resizing.disconnect();
      this.element.remove();
    };
  }

  private open() {
    this.terminal.open(this.element);
    const { textarea } = this.terminal;
    textarea?.setAttribute("data-autofocus", "");
    if (this.tab.chat) textarea?.setAttribute("aria-label", "Process output");
    // Another window may have given the shell its own size.
    textarea?.addEventListener("focus", () => this.fit());
  }

  /** Takes the keyboard, now or as soon as it is on the page. */
  focus() {
    this.terminal.focus();
    this.wantsFocus = document.activeElement !== this.terminal.textarea;
  }

  dispose() {
    this.link.close();
    this.terminal.dispose();
    for (const resolve of this.waiting) resolve();
  }
}
