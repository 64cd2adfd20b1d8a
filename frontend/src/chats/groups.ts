import type { chat } from "../backend";
import { baseName } from "../ui/format";

export interface Group {
  key: string;
  name: string;
  /** Where the chats work. The pinned ones have neither. */
  project?: chat.Project;
  dir?: string;
  entries: chat.Entry[];
}

/** The project that a chat was put in, else the one that has its folder. */
export const projectOf = (chat: chat.Conversation, projects: chat.Project[]) =>
  projects.find(({ id }) => id === chat.project) ?? projects.find(({ folders }) => folders.includes(chat.dir));

const ofProject = (project: chat.Project): Group => ({ key: project.id, name: project.name, project, entries: [] });

/** Groups chats by project or else by folder, in the order given. Projects with no chat come last. */
export function groupChats(entries: chat.Entry[], projects: chat.Project[], home: string): Group[] {
  function groupFor(chat: chat.Conversation): Group {
    if (chat.pinned) return { key: "", name: "Pinned", entries: [] };
    const [project, dir] = [projectOf(chat, projects), chat.dir || home];
    return project ? ofProject(project) : { key: dir, name: dir === home ? "Chats" : baseName(dir), dir, entries: [] };
  }
  const groups = new Map<string, Group>();
  function find(group: Group) {
    if (!groups.has(group.key)) groups.set(group.key, group);
    return groups.get(group.key) as Group;
  }
  for (const entry of entries) find(groupFor(entry.chat)).entries.push(entry);
  for (const project of projects) find(ofProject(project));
  return [...groups.values()];
}
