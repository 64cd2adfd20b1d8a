import { lazy, Suspense } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { useOnline } from "../backend";
import { Sidebar } from "../chats/Sidebar";
import { ChatView } from "../conversation/ChatView";
import { useFollowPreview, usePane } from "../preview/pane";
import { Welcome } from "../setup/Welcome";
import { StatusBar } from "../status/StatusBar";
import { Placeholder } from "../ui/Status";
import { Banners } from "./Banners";
import { useSettings } from "./settings";

const Pane = lazy(() => import("../preview/Pane"));

export function App() {
  const info = useSettings((s) => s.info);
  const online = useOnline();
  if (info?.ready) return <Workspace />;
  return (
    <main className="flex h-full overflow-y-auto">
      {info && <Welcome info={info} />}
      {!info && online === false && (
        <Placeholder title="Hermes is not answering">
          If it was restarted, open the new address that it printed.
        </Placeholder>
      )}
    </main>
  );
}

function Workspace() {
  const paneOpen = usePane((s) => s.open);
  useFollowPreview();
  return (
    <div className="grid h-full grid-cols-[min(236px,30vw)_minmax(0,1fr)] grid-rows-[minmax(0,1fr)_auto]">
      <Sidebar />
      <Group>
        <Panel id="chat" minSize={300}>
          <main className="@container flex h-full flex-col">
            <Banners />
            <ChatView />
          </main>
        </Panel>
        {paneOpen && (
          <>
            <Separator aria-label="Width of the preview" className="w-px bg-line" />
            <Panel id="preview" minSize={280} defaultSize="52%">
              <Suspense>
                <Pane />
              </Suspense>
            </Panel>
          </>
        )}
      </Group>
      <StatusBar />
    </div>
  );
}
