import { ArrowUp, FolderPlus, X } from "lucide-react";
import { useState } from "react";
import { closeOverlay } from "../app/overlay";
import { useHome } from "../app/settings";
import { host, Projects } from "../backend";
import { focusComposer } from "../composer/focus";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { baseName, withTilde } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { newChatIn, useEditing } from "./editing";

export default function ProjectDialog() {
  const project = useEditing();
  const home = useHome();
  const [name, setName] = useState(project.name);
  const [folders, setFolders] = useState(project.folders);
  const [typed, setTyped] = useState("");
  const [deleting, setDeleting] = useState(false);
  const { error, run } = useAction();
  const without = (dir: string) => folders.filter((other) => other !== dir);

  function add(dir: string) {
    if (!dir) return;
    setFolders([...without(dir), dir]);
    setName(name || baseName(dir));
    setTyped("");
  }

  async function save() {
    const saved = await Projects.Save({ ...project, name, folders: [...folders, typed] });
    closeOverlay();
    if (!project.id && project.folders.length === 0) await newChatIn(saved);
  }

  return (
    <Dialog title={project.id ? "Edit the project" : "New project"} afterClose={focusComposer} onClose={closeOverlay}>
      <Labelled label="Name">
        <Input value={name} onChange={(event) => setName(event.target.value)} onEnter={() => run(save)} />
      </Labelled>
      <Labelled label="Folders" hint="Chats start in the first">
        <span className="flex gap-2">
          <Input
            placeholder="Type a path and press Enter"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onEnter={() => (typed.trim() ? add(typed.trim()) : run(save))}
          />
          {host.pickFolder && (
            <Button onClick={() => run(async () => add((await host.pickFolder?.(folders[0] ?? "")) ?? ""))}>
              <FolderPlus /> Browse
            </Button>
          )}
        </span>
      </Labelled>
      <ul aria-label="The project's folders" className="divide-y rounded-lg border empty:hidden">
        {folders.map((dir, i) => (
          <li key={dir} className="flex h-8 items-center pr-1 pl-2">
            <code title={dir} className="flex-1 truncate text-xs">
              {withTilde(dir, home)}
            </code>
            {i > 0 && (
              <IconButton icon={ArrowUp} label={`Start in ${dir}`} onClick={() => setFolders([dir, ...without(dir)])} />
            )}
            <IconButton icon={X} label={`Remove ${dir}`} onClick={() => setFolders(without(dir))} />
          </li>
        ))}
      </ul>
      {deleting && <p role="alert">Only the project goes. Its chats and folders stay.</p>}
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        {project.id && (
          <Button
            look={deleting ? "danger" : "plain"}
            className="mr-auto"
            onClick={() => (deleting ? run(() => Projects.Delete(project.id).then(closeOverlay)) : setDeleting(true))}
          >
            {deleting ? "Delete the project" : "Delete"}
          </Button>
        )}
        <Button onClick={closeOverlay}>Cancel</Button>
        <Button look="primary" onClick={() => run(save)}>
          Save
        </Button>
      </div>
    </Dialog>
  );
}
