import { Terminal } from "lucide-react";
import { useChat } from "../conversation/current";
import { ClosableTab } from "../ui/ClosableTab";
import { baseName } from "../ui/format";
import { closeTab, screenOf, select, type Tab } from "./tabs";

export function TabStrip({ tabs, active }: { tabs: Tab[]; active?: Tab }) {
  return (
    <ul aria-label="Terminals" className="flex min-w-0 gap-1 overflow-x-auto [scrollbar-width:none]">
      {tabs.map((tab) => {
        const Item = tab.chat ? ProcessTab : ShellTab;
        return <Item key={tab.id} tab={tab} current={tab === active} />;
      })}
    </ul>
  );
}

interface Props {
  tab: Tab;
  current: boolean;
}

const behaviour = ({ tab, current }: Props) => ({ current, onSelect: () => select(tab), onClose: () => closeTab(tab) });

function ShellTab(props: Props) {
  const { tab } = props;
  const title = screenOf(tab).useStatus((s) => s.title);
  const elsewhere = useChat((s) => !!s.chat.dir && s.chat.dir !== tab.dir);
  // The usual title starts with user@host, which is the same for every tab.
  const name = title.replace(/^\S+@\S+?: ?/, "") || (elsewhere ? `${tab.name} in ${baseName(tab.dir)}` : tab.name);
  return (
    <ClosableTab
      {...behaviour(props)}
      name={tab.exitCode === undefined ? name : `${tab.name} (ended)`}
      hint={`${title || tab.name}\nStarted in ${tab.dir}`}
      mark={<Terminal className="size-3.5" />}
    />
  );
}

function ProcessTab(props: Props) {
  const { name, exitCode } = props.tab;
  const [state, colour] =
    exitCode === undefined ? ["Running", "bg-good"] : exitCode ? ["Failed", "bg-bad"] : ["Ended", "bg-dim"];
  return (
    <ClosableTab
      {...behaviour(props)}
      name={name}
      hint={`${name}\nStarted by Hermes. Closing the tab does not stop it.`}
      mark={<span role="img" aria-label={state} className={`size-1.75 shrink-0 rounded-full ${colour}`} />}
    />
  );
}
