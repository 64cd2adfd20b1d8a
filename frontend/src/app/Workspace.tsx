import clsx from "clsx";
import { type ComponentType, useEffect } from "react";
import { Group, Panel } from "react-resizable-panels";
import { Sidebar } from "../chats/Sidebar";
import { ComposerArea } from "../composer/ComposerArea";
import { ChatView, Transcript } from "../conversation/ChatView";
import { openFirstChat } from "../conversation/current";
import { Guides } from "../lib/tour/Guides";
import { StatusBar } from "../status/StatusBar";
import { onDemand } from "../ui/onDemand";
import { useShortcuts } from "./actions";
import { Banners } from "./Banners";
import { useDesk } from "./desk";
import { useSidebarShown } from "./layout";
import { preloadPalette } from "./overlay";
import { useRoute } from "./route";
import { Resizable, Workbench } from "./Workbench";

const pages: Record<string, ComponentType> = {
  artifacts: onDemand(() => import("../artifacts/ArtifactsPage")),
  settings: onDemand(() => import("../settings/SettingsPage")),
};

/** What a new chat can do without at launch, but should not be waited for later. */
function preloadSoon() {
  const timer = setTimeout(() => Promise.allSettled([Transcript.preload(), preloadPalette()]), 1000);
  return () => clearTimeout(timer);
}

export function Workspace() {
  const Page = pages[useRoute((path) => path.split("/")[1] ?? "")];
  const sidebar = useSidebarShown();
  useEffect(openFirstChat, []);
  useEffect(preloadSoon, []);
  useDesk();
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
