import { useOnline } from "../backend";
import { Sidebar } from "../chats/Sidebar";
import { ChatView } from "../conversation/ChatView";
import { Welcome } from "../setup/Welcome";
import { StatusBar } from "../status/StatusBar";
import { Placeholder } from "../ui/Status";
import { Banners } from "./Banners";
import { useSettings } from "./settings";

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
  return (
    <div className="grid h-full grid-cols-[min(236px,30vw)_minmax(0,1fr)] grid-rows-[minmax(0,1fr)_auto]">
      <Sidebar />
      <main className="flex flex-col">
        <Banners />
        <ChatView />
      </main>
      <StatusBar />
    </div>
  );
}
