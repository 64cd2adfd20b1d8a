// The one module that knows whether the page is in Hermes's window or in a browser.
import * as Shell from "../../wailsjs/go/main/Shell";
import type { bridge } from "../../wailsjs/go/models";
import * as wails from "../../wailsjs/runtime/runtime";
import { call, open } from "./socket";

interface Host {
  address(): Promise<bridge.Address>;
  /** Shows a page in the user's browser, never in this one's place. */
  openLink(url: string): void;
  copy(text: string): Promise<unknown>;
  setTitle(title: string): void;
  /** Shows the system's folder chooser, and gives "" if the user cancels. A browser has none. */
  pickFolder?(start: string): Promise<string>;
  /** Offers a file to the user to save. */
  save(file: bridge.File): Promise<unknown>;
  /** What only the window can do: profiles, other machines and the rest of the screen. */
  shell?: typeof Shell;
  /** Reports a choice from the native menus, the folder of a second launch, or a chat or page that the tray opens. */
  on?(event: "action" | "folder" | "chat" | "page", listener: (value: string) => void): () => void;
  /** The name of the machine that does the work, if that is not this one. */
  remote?: string;
  /** Reports dropped files until the returned function is called. Only the window learns their paths. */
  onDrop(listener: (files: (File | string)[]) => void): () => void;
}

let last: Promise<unknown> = Promise.resolve();

/** Calls to Go can overtake each other, so where the latest must win, each waits for the one before it. */
function inOrder(send: () => Promise<unknown>) {
  last = last.then(send, send);
}

const desktop: Host = {
  address: Shell.Address,
  openLink: wails.BrowserOpenURL,
  copy: wails.ClipboardSetText,
  setTitle: (title) => inOrder(() => Shell.SetTitle(title)),
  pickFolder: Shell.PickFolder,
  save: Shell.SaveFile,
  shell: Shell,
  on: wails.EventsOn,
  onDrop(listener) {
    wails.OnFileDrop((_x, _y, paths) => listener(paths.filter(Boolean)), false);
    return wails.OnFileDropOff;
  },
};

const browser: Host = {
  async address() {
    // The secret leaves the address bar, and so the history, but outlives a reload.
    const token = new URLSearchParams(location.search).get("token");
    if (token) {
      sessionStorage.setItem("secret", token);
      history.replaceState(null, "", location.pathname + location.hash);
    }
    const secret = sessionStorage.getItem("secret");
    if (!secret) throw new Error("Open the whole address that hermes dashboard printed, with its token.");
    return { socket: `${location.origin.replace("http", "ws")}/socket`, secret };
  },
  openLink: (url) => void window.open(url, "_blank", "noopener,noreferrer"),
  copy: (text) => navigator.clipboard.writeText(text),
  async save({ name, data }) {
    const href = URL.createObjectURL(toFile({ name, data }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
  setTitle(title) {
    document.title = title;
  },
  onDrop(listener) {
    const drop = (event: DragEvent) => listener([...(event.dataTransfer?.files ?? [])]);
    addEventListener("drop", drop);
    return () => removeEventListener("drop", drop);
  },
};

export const toFile = ({ name, data }: bridge.File) =>
  new File([Uint8Array.from(atob(data ?? ""), (char) => char.charCodeAt(0))], name);

export const host = "go" in window ? desktop : browser;

/** WebKitGTK keeps an undo history, but leaves its keys to the application. */
function undoKeys(event: KeyboardEvent) {
  if (event.ctrlKey && event.key.toLowerCase() === "z") document.execCommand(event.shiftKey ? "redo" : "undo");
}

/** Wails does not tell Go whether the window has the focus. */
function reportFocus() {
  const report = () => inOrder(() => Shell.Focused(document.hasFocus()));
  for (const type of ["focus", "blur"]) addEventListener(type, report);
  report();
}

export const callsNeedSocket = () => host === browser || !!host.remote;

export async function connect() {
  // Left alone, a dropped file or link would load in place of the page.
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

  if (host === desktop && navigator.userAgent.includes("Linux")) addEventListener("keydown", undoKeys);
  if (host === desktop) reportFocus();
  const address = await host.address();
  if (address.remote) Object.assign(host, { remote: address.remote, pickFolder: undefined });
  if (callsNeedSocket()) callOverSocket();
  open(address);
}

/** The generated client calls window.go.bridge.Service.Method, which Wails supplies for the window's own engine. */
function callOverSocket() {
  const byName = (get: (name: string) => unknown) => new Proxy({}, { get: (_, name: string) => get(name) });
  const method =
    (name: string) =>
    (...args: unknown[]) =>
      call(name, args);
  const bridge = byName((service) => byName((name) => method(`${service}.${name}`)));
  Object.assign(window, { go: { ...Reflect.get(window, "go"), bridge } });
}
