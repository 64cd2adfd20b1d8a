import { FolderOpen, Plus, SquarePen } from "lucide-react";
import { useHome } from "../app/settings";
import { newChat } from "../conversation/current";
import { chooseFolder } from "../conversation/FolderDialog";
import { Button, IconButton } from "../ui/Button";
import { withTilde } from "../ui/format";
import { shortcut } from "../ui/keys";
import { Problem } from "../ui/Status";
import { ChatItem } from "./ChatItem";
import { groupChats } from "./groups";
import { loadMore, useChats } from "./list";

export function Sidebar() {
  const { entries, limit, error } = useChats();
  const home = useHome();
  return (
    <nav
      aria-label="Chats"
      data-pane="sessions"
      data-slot="sidebar"
      data-tour="sessions"
      className="flex h-full flex-col bg-sidebar"
    >
      <div className="p-2">
        <Action icon={SquarePen} label="New chat" letter="N" action={() => newChat()} />
        <Action icon={FolderOpen} label="Open a folder" letter="O" action={chooseFolder} />
      </div>
      <div className="flex-1 overflow-y-auto px-2 pb-2">
        {groupChats(entries ?? [], home).map(({ name, dir, entries }) => (
          <div key={dir} className="group/folder mb-2">
            <div className="flex h-7 items-center pl-2">
              <h2 title={withTilde(dir, home)} className="flex-1 truncate text-[11px] font-semibold text-dim">
                {name}
              </h2>
              {dir && (
                <IconButton
                  icon={Plus}
                  label={`New chat in ${withTilde(dir, home)}`}
                  className="opacity-0 group-hover/folder:opacity-100 focus-visible:opacity-100"
                  onClick={() => newChat(dir)}
                />
              )}
            </div>
            <ul>
              {entries.map((entry) => (
                <ChatItem key={entry.chat.id} entry={entry} />
              ))}
            </ul>
          </div>
        ))}
        {entries?.length === 0 && <p className="p-2 text-xs text-dim">Your chats will be listed here.</p>}
        {entries?.length === limit && (
          <Button look="quiet" onClick={loadMore}>
            Show older chats
          </Button>
        )}
        <Problem>{error}</Problem>
      </div>
    </nav>
  );
}

function Action({
  icon: Icon,
  label,
  letter,
  action,
}: {
  icon: typeof Plus;
  label: string;
  letter: string;
  action(): void;
}) {
  return (
    <button
      type="button"
      className="flex h-7.5 w-full items-center gap-2 rounded-lg px-2 hover:bg-selected"
      onClick={action}
    >
      <Icon className="text-dim" />
      <span className="flex-1 truncate text-left">{label}</span>
      <kbd className="font-sans text-[11px] text-dim">{shortcut(`Mod+${letter}`)}</kbd>
    </button>
  );
}
