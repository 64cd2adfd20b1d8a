import { MessageSquarePlus, Plus, Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { hidePane } from "../app/layout";
import { usePreference } from "../app/preferences";
import { useChat } from "../conversation/current";
import { Button, IconButton } from "../ui/Button";
import { pressed, shortcut } from "../ui/keys";
import { Busy, Problem } from "../ui/Status";
import { keys, screenReader } from "./actions";
import { SearchBar } from "./SearchBar";
import { type Screen, withMod } from "./screen";
import { TabStrip } from "./TabStrip";
import {
  closeTab,
  ensureTab,
  openShell,
  screenOf,
  select,
  selectionToChat,
  type Tab,
  useArranged,
  useTabs,
} from "./tabs";

export default function TerminalPane() {
  const { tabs, active } = useArranged();
  const error = useTabs((s) => s.error);
  // Each press of the key counts, so that it brings the focus back to a bar that is open.
  const [searches, setSearches] = useState(0);
  const screen = active && screenOf(active);
  useShellOnShow();

  function onKeyDown({ nativeEvent: event }: KeyboardEvent) {
    const step = pressed(event, "Ctrl+PageDown") ? 1 : pressed(event, "Ctrl+PageUp") ? -1 : 0;
    const next = step && active && tabs.at((tabs.indexOf(active) + step) % tabs.length);
    if (next) select(next);
    else if (pressed(event, withMod("F"))) setSearches(searches + 1);
    else return;
    event.preventDefault();
  }

  return (
    <section aria-label="Terminal" className="flex h-full flex-col bg-sidebar" onKeyDown={onKeyDown}>
      <div className="flex h-9.5 shrink-0 items-center gap-1 px-2">
        <TabStrip tabs={tabs} active={active} />
        <IconButton icon={Plus} label="New terminal" onClick={() => openShell()} />
        <span className="flex-1" />
        {screen && <ToChat screen={screen} />}
        {screen && (
          <IconButton
            icon={Search}
            label="Find in the terminal"
            title={`Find in the terminal (${shortcut(withMod("F"))})`}
            onClick={() => setSearches(searches + 1)}
          />
        )}
        <IconButton icon={X} label="Hide the terminal" onClick={() => hidePane("terminal")} />
      </div>
      {error && (
        <div className="flex items-center justify-between gap-2 px-3 pb-1">
          <Problem>{error}</Problem>
          <IconButton icon={X} label="Dismiss" onClick={() => useTabs.setState({ error: undefined })} />
        </div>
      )}
      <div className="relative flex min-h-0 flex-1">
        {screen ? <View screen={screen} /> : <NoTab />}
        {screen && searches > 0 && <SearchBar key={searches} screen={screen} onClose={() => setSearches(0)} />}
      </div>
      {active?.exitCode !== undefined && <Ended tab={active} />}
    </section>
  );
}

/** Showing the pane asks for a shell. Passing through chats while it shows does not. */
function useShellOnShow() {
  const loaded = useChat((s) => !!s.chat.dir);
  const asked = useRef(false);
  useEffect(
    () => () => {
      asked.current = false;
    },
    [],
  );
  useEffect(() => {
    if (loaded && !asked.current) void ensureTab();
    asked.current ||= loaded;
  }, [loaded]);
}

function View({ screen }: { screen: Screen }) {
  const box = useRef<HTMLDivElement>(null);
  const reading = usePreference(screenReader, false);
  useEffect(() => screen.mount(box.current as HTMLElement), [screen]);
  useEffect(() => {
    screen.terminal.options.screenReaderMode = reading;
  }, [screen, reading]);
  return (
    <div
      ref={box}
      className="isolate mb-1 ml-3 min-w-0 flex-1 overflow-hidden bg-sidebar [font-variant-ligatures:none] [&_.xterm-viewport]:hidden"
    />
  );
}

function ToChat({ screen }: { screen: Screen }) {
  if (!screen.useStatus((s) => s.selected)) return null;
  const title = `Add the selection to the chat (${shortcut(keys.toChat)})`;
  return <IconButton icon={MessageSquarePlus} label="Add to chat" title={title} onClick={selectionToChat} />;
}

function NoTab() {
  const busy = useTabs((s) => !s.all || s.opening);
  return (
    <div className="m-auto">
      {busy ? <Busy>Starting a shell</Busy> : <Button onClick={() => openShell()}>Start a shell in this folder</Button>}
    </div>
  );
}

function Ended({ tab }: { tab: Tab }) {
  return (
    <div className="flex shrink-0 items-center gap-1 border-t py-0.5 pr-2 pl-3 text-xs">
      <p role="status" className="flex-1 truncate text-dim">
        The {tab.chat ? "process" : "shell"} ended{tab.exitCode ? ` with code ${tab.exitCode}` : ""}.
      </p>
      <Button look="quiet" onClick={() => closeTab(tab)}>
        Close the tab
      </Button>
    </div>
  );
}
