import type { chat } from "../backend";
import { baseName } from "../ui/format";

export interface Group {
  name: string;
  /** The folder that the chats work in, or "" for the pinned ones. */
  dir: string;
  entries: chat.Entry[];
}

/** Groups chats by folder, in the order given. Those in the home folder belong to no project. */
export function groupChats(entries: chat.Entry[], home: string): Group[] {
  const groups = new Map<string, Group>();
  for (const entry of entries) {
    const dir = entry.chat.pinned ? "" : entry.chat.dir || home;
    const name = dir === "" ? "Pinned" : dir === home ? "Chats" : baseName(dir);
    const group = groups.get(dir) ?? { name, dir, entries: [] };
    group.entries.push(entry);
    groups.set(dir, group);
  }
  return [...groups.values()];
}
