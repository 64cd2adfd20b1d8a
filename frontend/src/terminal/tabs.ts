// The terminal's tabs. They live outside React, so they go on while the pane is hidden.
import { create } from "zustand";
import { hidePane, showPane } from "../app/layout";
import { prefer, preference, usePreference } from "../app/preferences";
import { type console, stream, Terminal } from "../backend";
import { addToComposer, fenced } from "../composer/insert";
import { currentId, useChat, useCurrent } from "../conversation/current";
import { attempt, showNote } from "../conversation/note";
import { sentence } from "../ui/format";
import { Screen } from "./screen";
import { sizeToFill } from "./style";

export type Tab = console.Tab;

interface Tabs {
  /** Undefined until they have been listed. */
  all?: Tab[];
  opening?: boolean;
  /** Why the last shell did not start. */
  error?: string;
}

export const useTabs = create<Tabs>(() => ({}));

const screens = new Map<string, Screen>();

export function screenOf(tab: Tab) {
  const screen = screens.get(tab.id) ?? new Screen(tab);
  screens.set(tab.id, screen);
  return screen;
}

function update(all: Tab[]) {
  useTabs.setState({ all });
  for (const [id, screen] of screens) {
    if (all.some((tab) => tab.id === id)) continue;
    screens.delete(id);
    screen.dispose();
  }
  // A shell needs its screen even unseen, to answer the questions that programs ask. A process can wait for one.
  for (const tab of all) if (!tab.chat) screenOf(tab);
}

export const listed = new Promise<void>((resolve) =>
  stream<never, Tab[]>("terminal tabs", {
    args: () => "",
    message(all) {
      update(all);
      resolve();
    },
  }),
);

/** The tab that the user chose last, and the chat in which they did. */
type Choice = { tab?: string; chat?: string };
const noChoice: Choice = {};

const isHere = (tab: Tab, chat: string, dir?: string) => (tab.chat ? tab.chat === chat : tab.dir === dir);

/** A chat shows every shell and its own processes, and prefers a shell in its folder. */
function arrange(all: Tab[], choice: Choice, chat: string, dir?: string) {
  const shells = all.filter((tab) => !tab.chat);
  const tabs = [...shells, ...all.filter((tab) => tab.chat === chat)];
  const active =
    tabs.find((tab) => tab.id === choice.tab && (choice.chat === chat || isHere(tab, chat, dir))) ??
    shells.findLast((tab) => tab.dir === dir) ??
    tabs[0];
  return { tabs, active };
}

export function useArranged() {
  const all = useTabs((s) => s.all) ?? [];
  const chat = useCurrent((s) => s.id);
  const dir = useChat((s) => s.chat.dir);
  return arrange(all, usePreference("terminal tab", noChoice), chat, dir);
}

const currentDir = () => useCurrent.getState().state?.chat.dir;

const arranged = () =>
  arrange(useTabs.getState().all ?? [], preference("terminal tab", noChoice), currentId(), currentDir());

export const activeTab = () => arranged().active;

export function select(tab: Tab, { focus = true } = {}) {
  prefer("terminal tab", { tab: tab.id, chat: currentId() });
  if (focus) screenOf(tab).focus();
}

/** Resolves once the list has a tab, since the answer to a call can overtake it. */
function untilListed(id: string) {
  return new Promise<void>((resolve) => {
    const stop = useTabs.subscribe(check);
    function check() {
      if (!useTabs.getState().all?.some((tab) => tab.id === id)) return;
      stop();
      resolve();
    }
    check();
  });
}

export async function openShell({ focus = true } = {}) {
  if (useTabs.getState().opening) return;
  useTabs.setState({ opening: true, error: undefined });
  if (focus) showPane("terminal");
  try {
    const tab = await Terminal.Open(currentId(), sizeToFill(document.querySelector('[data-pane="terminal"]')));
    await untilListed(tab.id);
    select(tab, { focus });
  } catch (error) {
    useTabs.setState({ error: sentence(error) });
  }
  useTabs.setState({ opening: false });
}

/** Starts a shell unless the open chat has something of its own to show. */
export async function ensureTab() {
  await listed;
  if (!arranged().tabs.some((tab) => isHere(tab, currentId(), currentDir()))) await openShell({ focus: false });
}

export async function closeTab(tab: Tab) {
  const { tabs, active } = arranged();
  const at = tabs.findIndex(({ id }) => id === tab.id);
  const next = active?.id === tab.id ? (tabs[at + 1] ?? tabs[at - 1]) : active;
  if (next) select(next);
  else hidePane("terminal");
  await attempt(Terminal.Close(tab.id));
}

export function selectionToChat() {
  const tab = activeTab();
  const text = tab && screenOf(tab).terminal.getSelection().trimEnd();
  if (text) addToComposer(fenced(text, "text"));
  else showNote({ text: "Select some text in the terminal first." });
}
