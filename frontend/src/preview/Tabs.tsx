import clsx from "clsx";
import { FileCode, FileText, Globe, Image, Plus, X } from "lucide-react";
import { type browser, Preview } from "../backend";
import { IconButton } from "../ui/Button";
import { baseName } from "../ui/format";
import { Spinner } from "../ui/Status";
import { focusPage } from "./Keyboard";
import { act, usePane } from "./pane";
import { focusAddress } from "./Toolbar";

const icons = { page: Globe, pdf: FileText, markdown: FileText, image: Image, code: FileCode };

const nameOf = ({ label, title, url }: browser.TabInfo) =>
  label || title || (/^https?:/.test(url) ? url.split("/")[2] : baseName(url)) || "New tab";

export function Tabs() {
  const state = usePane((s) => s.state);
  return (
    <div className="flex h-10.25 shrink-0 items-center gap-1 border-b px-2">
      <ul aria-label="Tabs" className="flex min-w-0 gap-1 overflow-x-auto [scrollbar-width:none]">
        {state?.tabs.map((tab) => (
          <Tab key={tab.id} tab={tab} active={tab.id === state.active} />
        ))}
      </ul>
      <IconButton
        icon={Plus}
        label="New tab"
        onClick={() => {
          focusAddress();
          void act(Preview.NewTab);
        }}
      />
      <span className="flex-1" />
      {!!state?.tabs.length && <Driver driver={state.driver} />}
    </div>
  );
}

function Tab({ tab, active }: { tab: browser.TabInfo; active: boolean }) {
  const Icon = icons[tab.kind];
  const name = nameOf(tab);
  return (
    <li
      className={clsx(
        "group flex h-7 max-w-44 min-w-20 items-center rounded-lg",
        active ? "bg-selected font-medium" : "text-dim hover:bg-selected/60",
      )}
    >
      <button
        type="button"
        title={name}
        aria-current={active && "page"}
        className="flex h-full min-w-0 flex-1 items-center gap-1.5 rounded-lg pl-2"
        onClick={() => {
          focusPage();
          void act(Preview.Select, tab.id);
        }}
        onAuxClick={(event) => event.button === 1 && act(Preview.Close, tab.id)}
      >
        {tab.loading ? <Spinner label="Loading" /> : <Icon className="size-3.5" />}
        <span className="truncate">{name}</span>
      </button>
      <IconButton
        icon={X}
        label={`Close ${name}`}
        className={clsx(!active && "opacity-0 group-hover:opacity-100 focus-visible:opacity-100")}
        onClick={() => {
          focusPage();
          void act(Preview.Close, tab.id);
        }}
      />
    </li>
  );
}

function Driver({ driver }: { driver: browser.State["driver"] }) {
  if (!driver) return null;
  const agent = driver === "agent";
  return (
    <button
      type="button"
      title={agent ? "Take over. A click or a key in the page does the same." : "Hermes waits until you hand back."}
      className={clsx(
        "flex h-7 shrink-0 items-center gap-1.5 rounded-lg px-2 text-xs",
        agent ? "text-accent hover:bg-selected" : "bg-accent font-medium text-page",
      )}
      onClick={() => act(agent ? Preview.TakeOver : Preview.HandBack)}
    >
      {agent && <span className="size-1.5 rounded-full bg-accent" />}
      {agent ? "Hermes is driving" : "Hand back to Hermes"}
    </button>
  );
}
