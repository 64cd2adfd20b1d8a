import clsx from "clsx";
import { type ComponentType, useEffect } from "react";
import { Group, Panel } from "react-resizable-panels";
import { Sidebar } from "../chats/Sidebar";
import { ComposerArea } from "../composer/ComposerArea";
import { ChatView, Transcript } from "../conversation/ChatView";
import { openFirstChat } from "../conversation/current";
import { Guides } from "../lib/tour/Guides";
import { ImportOffer } from "../setup/ImportOffer";
import { StatusBar } from "../status/StatusBar";
import { onDemand } from "../ui/onDemand";
import { useFollowVoice } from "../voice/voice";
import { useShortcuts } from "./actions";
import { Banners } from "./Banners";
import { useDesk } from "./desk";
import { useSidebarShown } from "./layout";
import { preloadPalette } from "./overlay";
import { useRoute } from "./route";
import { Resizable, Workbench } from "./Workbench";

const pages: Record<string, ComponentType> = {
  artifacts: onDemand(() => import("../artifacts/ArtifactsPage")),
  automations: onDemand(() => import("../automations/AutomationsPage")),
  board: onDemand(() => import("../board/BoardPage")),
  insights: onDemand(() => import("../insights/InsightsPage")),
  memory: onDemand(() => import("../memory/MemoryPage")),
  messaging: onDemand(() => import("../messaging/MessagingPage")),
  settings: onDemand(() => import("../settings/SettingsPage")),
};

/** Loads what a new chat can do without, and should not be waited for later, at the first sign of the user. */
function preloadOnUse() {
  const used = new AbortController();
  function preload() {
    used.abort();
    void Promise.allSettled([Transcript.preload(), preloadPalette()]);
  }
  for (const type of ["keydown", "pointermove"])
    addEventListener(type, preload, { capture: true, signal: used.signal });
  return () => used.abort();
}

export function Workspace() {
  const Page = pages[useRoute((path) => path.split("/")[1] ?? "")];
  const sidebar = useSidebarShown();
  useEffect(openFirstChat, []);
  useEffect(preloadOnUse, []);
  useDesk();
  useFollowVoice();
  useShortcuts();
  return (
    <div className="flex h-full flex-col">
      <Group className="min-h-0 flex-1">
        <Resizable
          first
          name="sidebar"
          label="Width of the chat list"
          shown={sidebar}
          minSize={170}
          maxSize={420}
          size={224}
        >
          <Sidebar />
        </Resizable>
        <Panel id="work" className="relative">
          {/* A page covers the chat, which so keeps its place and size. */}
          <div inert={!!Page} className={clsx("h-full", Page && "invisible")}>
            <Workbench>
              <Banners />
              <ImportOffer />
              <ChatView footer={<ComposerArea />} />
            </Workbench>
          </div>
          {Page && (
            <main data-own-keys className="@container absolute inset-0 flex flex-col bg-page">
              <Banners />
              <Page />
            </main>
          )}
        </Panel>
      </Group>
      <StatusBar />
      <Guides />
    </div>
  );
}
