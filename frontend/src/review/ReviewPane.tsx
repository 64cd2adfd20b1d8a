import { RefreshCw } from "lucide-react";
import { useCurrent } from "../conversation/current";
import { IconButton } from "../ui/Button";
import { Busy, Placeholder } from "../ui/Status";
import { Tab } from "../ui/Tab";
import { AgentChanges } from "./AgentChanges";
import { refresh, useKnown, useScope } from "./news";
import { WorkingTree } from "./WorkingTree";

const scopes = [
  ["turn", "Last turn"],
  ["chat", "This chat"],
  ["tree", "Working tree"],
] as const;

export default function ReviewPane() {
  const chat = useCurrent((s) => s.id);
  const { news, error } = useKnown();
  const [scope, setScope] = useScope();
  return (
    <section aria-label="Review" className="flex h-full flex-col">
      <nav aria-label="Changes to show" className="flex h-9.5 shrink-0 items-center border-b px-2 @xs:gap-1">
        {scopes.map(([value, label]) => (
          <Tab
            key={value}
            current={scope === value}
            data-autofocus={(news && scope === value) || undefined}
            className="@max-xs:px-1.5"
            onClick={() => setScope(value)}
          >
            {label}
          </Tab>
        ))}
        <IconButton icon={RefreshCw} label="Look again" className="ml-auto" onClick={refresh} />
      </nav>
      {!news && error && <Placeholder title="The changes could not be read">{error}</Placeholder>}
      {!news && !error && (
        <div className="m-auto">
          <Busy>Looking for changes</Busy>
        </div>
      )}
      {news && scope === "tree" && <WorkingTree key={chat} chat={chat} />}
      {news && scope !== "tree" && <AgentChanges key={`${chat} ${scope}`} chat={chat} area={scope} />}
    </section>
  );
}
