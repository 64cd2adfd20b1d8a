import clsx from "clsx";
import { Boxes, CircleAlert, Download, Ellipsis, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { useRoute } from "../app/route";
import { type chat, Projects, Sessions } from "../backend";
import { focusComposer } from "../composer/focus";
import { leaveChat, openChat, useCurrent } from "../conversation/current";
import { attempt } from "../conversation/note";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { when } from "../ui/format";
import { Menu, MenuItem, Submenu } from "../ui/Menu";
import { Problem, Spinner } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { exportChat } from "./export";
import { projectOf } from "./groups";
import { useChats } from "./list";

const platforms = ["Telegram", "Discord", "Slack", "Signal", "Matrix", "Mattermost", "Email"];

export function ChatItem({ entry }: { entry: chat.Entry }) {
  const { id, title, pinned, source } = entry.chat;
  const platform = platforms.find((title) => title.toLowerCase() === source);
  const name = title || entry.preview || "Untitled";
  const onChat = useRoute((path) => path === "/");
  const current = useCurrent((s) => s.id === id) && onChat;
  const [mode, setMode] = useState<"renaming" | "deleting">();
  const [menuOpen, setMenuOpen] = useState(false);

  if (mode === "renaming") return <Rename id={id} name={name} onDone={() => setMode(undefined)} />;
  return (
    <li className={clsx("group relative rounded-lg", current || menuOpen ? "bg-selected" : "hover:bg-selected/60")}>
      <button
        type="button"
        aria-current={current && "page"}
        className={clsx("flex h-7.5 w-full items-center gap-2 rounded-lg px-2", current && "font-medium")}
        onClick={() => openChat(id)}
        onDoubleClick={() => setMode("renaming")}
        onContextMenu={(event) => {
          event.preventDefault();
          setMenuOpen(true);
        }}
      >
        <span className="flex-1 truncate text-left">{name}</span>
        {platform && <span className="text-[11px] font-normal text-dim">{platform}</span>}
        <span className="flex min-w-4 justify-end text-[11px] font-normal text-dim group-hover:opacity-0">
          <Mark entry={entry} />
        </span>
      </button>
      <Menu
        open={menuOpen}
        onOpenChange={setMenuOpen}
        trigger={
          <IconButton
            icon={Ellipsis}
            label={`Actions for ${name}`}
            className="absolute top-0.5 right-0.5 opacity-0 group-hover:opacity-100 focus-visible:bg-selected focus-visible:opacity-100"
          />
        }
      >
        <MenuItem onSelect={() => setMode("renaming")}>
          <Pencil /> Rename
        </MenuItem>
        <MenuItem onSelect={() => attempt(Sessions.Pin(id, !pinned))}>
          {pinned ? <PinOff /> : <Pin />} {pinned ? "Unpin" : "Pin"}
        </MenuItem>
        <MenuItem onSelect={() => exportChat(id, "md")}>
          <Download /> Export
        </MenuItem>
        <MoveTo chat={entry.chat} />
        <MenuItem onSelect={() => setMode("deleting")}>
          <Trash2 /> Delete
        </MenuItem>
      </Menu>
      {mode === "deleting" && <ConfirmDelete id={id} name={name} onClose={() => setMode(undefined)} />}
    </li>
  );
}

function MoveTo({ chat }: { chat: chat.Conversation }) {
  const projects = useChats((s) => s.projects);
  const others = projects.filter((project) => project !== projectOf(chat, projects));
  if (others.length === 0) return null;
  return (
    <Submenu
      label={
        <>
          <Boxes /> Move to
        </>
      }
    >
      {others.map(({ id, name }) => (
        <MenuItem key={id} onSelect={() => attempt(Projects.Move(chat.id, id))}>
          {name}
        </MenuItem>
      ))}
    </Submenu>
  );
}

function Mark({ entry }: { entry: chat.Entry }) {
  if (entry.status === "running") return <Spinner label="Running" />;
  if (entry.status === "waiting")
    return <span role="img" aria-label="Waiting for you" className="size-2 rounded-full bg-accent" />;
  if (entry.failed) return <CircleAlert role="img" aria-label="Failed" className="size-3.5 text-bad" />;
  return when(entry.chat.updated);
}

function Rename({ id, name, onDone }: { id: string; name: string; onDone(): void }) {
  const [title, setTitle] = useState(name);
  const done = useRef(false); // removing the field also blurs it
  function finish(save: boolean) {
    if (save && !done.current && title.trim() && title !== name) void attempt(Sessions.Rename(id, title));
    done.current = true;
    onDone();
  }
  return (
    <li>
      <Input
        aria-label="Title"
        autoFocus
        value={title}
        onChange={(event) => setTitle(event.target.value)}
        onFocus={(event) => event.target.select()}
        onEnter={() => finish(true)}
        onBlur={() => finish(true)}
        onEscape={() => finish(false)}
      />
    </li>
  );
}

function ConfirmDelete({ id, name, onClose }: { id: string; name: string; onClose(): void }) {
  const { busy, error, run } = useAction();
  async function remove() {
    await Sessions.Delete(id);
    await leaveChat(id);
  }
  return (
    <Dialog title="Delete this chat?" afterClose={focusComposer} onClose={onClose}>
      <p className="wrap-anywhere">
        “{name}” will be stopped and deleted for good. Files that it changed stay as they are.
      </p>
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="danger" disabled={busy} onClick={() => run(remove)}>
          Delete
        </Button>
      </div>
    </Dialog>
  );
}
