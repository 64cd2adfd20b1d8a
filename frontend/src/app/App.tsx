import { useEffect } from "react";
import { useOnline } from "../backend";
import { Sidebar } from "../chats/Sidebar";
import { ComposerArea } from "../composer/ComposerArea";
import { ChatView } from "../conversation/ChatView";
import { openFirstChat } from "../conversation/current";
import { Demo, useDemo } from "../setup/Demo";
import { Welcome } from "../setup/Welcome";
import { StatusBar } from "../status/StatusBar";
import { Placeholder } from "../ui/Status";
import { Banners } from "./Banners";
import { Split } from "./Split";
import { useSettings } from "./settings";

export function App() {
  const info = useSettings((s) => s.info);
  const online = useOnline();
  const demo = useDemo();
  if (demo) return <Demo id={demo} />;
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
  useEffect(openFirstChat, []);
  return (
    <div className="grid h-full grid-cols-[min(236px,24vw)_minmax(0,1fr)] grid-rows-[minmax(0,1fr)_auto]">
      <Sidebar />
      <Split>
        <Banners />
        <ChatView footer={<ComposerArea />} />
      </Split>
      <StatusBar />
    </div>
  );
}
