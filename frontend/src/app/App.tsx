import { useOnline } from "../backend";
import { Demo, useDemo } from "../setup/Demo";
import { Machine, Offline } from "../status/Machine";
import { Profile } from "../status/Profile";
import { onDemand } from "../ui/onDemand";
import { Placeholder } from "../ui/Status";
import { Overlay } from "./overlay";
import { useSettings } from "./settings";
import { Workspace } from "./Workspace";

const Welcome = onDemand(() => import("../setup/Welcome"));

export const App = () => (
  <>
    <Screen />
    <Overlay />
  </>
);

function Screen() {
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
          <Offline />
        </Placeholder>
      )}
      <div className="fixed bottom-1 left-2 flex text-[11px]">
        <Machine />
        <Profile />
      </div>
    </main>
  );
}
