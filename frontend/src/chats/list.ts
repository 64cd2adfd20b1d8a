import { create } from "zustand";
import { useSettings } from "../app/settings";
import { type chat, onChanged, Projects, Sessions } from "../backend";
import { currentId, openChat } from "../conversation/current";
import { sentence } from "../ui/format";
import { groupChats } from "./groups";

const page = 100;

interface List {
  entries?: chat.Entry[];
  projects: chat.Project[];
  /** How many were asked for. If as many came, there may be more. */
  limit: number;
  error?: string;
}

export const useChats = create<List>(() => ({ limit: page, projects: [] }));

let latest = 0;

async function load() {
  const request = ++latest; // answers can overtake each other
  try {
    const [entries, projects] = await Promise.all([Sessions.List(useChats.getState().limit), Projects.List()]);
    if (request !== latest) return;
    useChats.setState({ entries, projects, error: undefined });
  } catch (error) {
    useChats.setState({ error: sentence(error) });
  }
}

export const followChats = () => onChanged("chats", load);

export function loadMore() {
  useChats.setState(({ limit }) => ({ limit: limit + page }));
  void load();
}

/** Opens the chat that is listed below (1) or above (-1) the open one. */
export function stepChat(by: 1 | -1) {
  const { entries = [], projects } = useChats.getState();
  const groups = groupChats(entries, projects, useSettings.getState().info?.userHome ?? "");
  const ids = groups.flatMap((group) => group.entries.map((entry) => entry.chat.id));
  const at = ids.indexOf(currentId());
  const next = ids.at(at < 0 ? Math.min(by, 0) : (at + by) % ids.length);
  if (next) openChat(next);
}
