import clsx from "clsx";
import {
  Boxes,
  Brain,
  CalendarClock,
  FolderOpen,
  Images,
  type LucideIcon,
  MessagesSquare,
  Plus,
  Search,
  Settings,
  Settings2,
  SquareKanban,
  SquarePen,
} from "lucide-react";
import type { ReactNode } from "react";
import { actionNamed } from "../app/actions";
import { useRoute } from "../app/route";
import { useHome } from "../app/settings";
import { Unread } from "../automations/Unread";
import { newChat } from "../conversation/current";
import { editProject, newChatIn } from "../projects/editing";
import { Button, IconButton } from "../ui/Button";
import { withTilde } from "../ui/format";
import { shortcut } from "../ui/keys";
import { Problem } from "../ui/Status";
import { ChatItem } from "./ChatItem";
import { type Group, groupChats } from "./groups";
import { loadMore, useChats } from "./list";

export function Sidebar() {
  const { entries, projects, limit, error } = useChats();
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
        <Entry icon={SquarePen} action="New chat" anchor="new-chat" />
        <Entry icon={Search} action="Search and commands" label="Search" anchor="search" />
        <Entry icon={FolderOpen} action="Open a folder" anchor="open-folder" />
        <Entry icon={Boxes} action="New project" anchor="new-project" />
        <Entry icon={CalendarClock} action="Automations" anchor="automations" badge={<Unread />} />
        <Entry icon={SquareKanban} action="Board" anchor="board" />
        <Entry icon={MessagesSquare} action="Messaging" anchor="messaging" />
        <Entry icon={Images} action="Artifacts" anchor="artifacts" />
        <Entry icon={Brain} action="Skills & memory" anchor="memory" />
      </div>
      <div className="flex-1 overflow-y-auto px-2 pb-2">
        {groupChats(entries ?? [], projects, home).map((group) => (
          <div key={group.key} className="group/folder mb-2">
            <Heading group={group} home={home} />
            <ul>
              {group.entries.map((entry) => (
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
      <div className="p-2">
        <Entry icon={Settings} action="Settings" anchor="settings" />
      </div>
    </nav>
  );
}

const onHover = "opacity-0 group-hover/folder:opacity-100 focus-visible:opacity-100";

function Heading({ group: { name, project, dir }, home }: { group: Group; home: string }) {
  const folders = (project?.folders ?? (dir ? [dir] : [])).map((folder) => withTilde(folder, home));
  return (
    <div className="flex h-7 items-center gap-1.5 pl-2 text-dim">
      {project && <Boxes className="size-3" />}
      <h2 title={folders.join("\n")} className="flex-1 truncate text-[11px] font-semibold">
        {name}
      </h2>
      {(project || dir) && (
        <span className="flex">
          {dir !== home && (
            <IconButton
              icon={project ? Settings2 : Boxes}
              label={project ? `Edit the project ${name}` : `Make ${name} a project`}
              className={onHover}
              onClick={() => editProject(project ?? { name, folders: dir ? [dir] : [] })}
            />
          )}
          <IconButton
            icon={Plus}
            label={`New chat in ${project ? name : folders[0]}`}
            className={onHover}
            onClick={() => (project ? newChatIn(project) : newChat(dir))}
          />
        </span>
      )}
    </div>
  );
}

interface EntryProps {
  icon: LucideIcon;
  action: string;
  label?: string;
  /** Its name for tours, which is also that of its page if it has one. */
  anchor: string;
  badge?: ReactNode;
}

function Entry({ icon: Icon, action, label = action, anchor, badge }: EntryProps) {
  const { keys, run } = actionNamed(action) ?? {};
  const current = useRoute((path) => path.split("/")[1] === anchor);
  return (
    <button
      type="button"
      data-tour={anchor}
      data-autofocus
      aria-current={current && "page"}
      className={clsx(
        "flex h-7.5 w-full items-center gap-2 rounded-lg px-2 hover:bg-selected",
        current && "bg-selected",
      )}
      onClick={() => run?.()}
    >
      <Icon className="text-dim" />
      <span className="flex-1 truncate text-left">{label}</span>
      {badge}
      {keys && <kbd className="font-sans text-[11px] text-dim">{shortcut(keys)}</kbd>}
    </button>
  );
}
