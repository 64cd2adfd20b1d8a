import { useOnline } from "../backend";
import { Demo, useDemo } from "../setup/Demo";
import { Welcome } from "../setup/Welcome";
import { Placeholder } from "../ui/Status";
import { useSettings } from "./settings";
import { Workspace } from "./Workspace";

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
