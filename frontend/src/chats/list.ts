import { create } from "zustand";
import { type chat, onChanged, Sessions } from "../backend";
import { sentence } from "../ui/format";

const page = 100;

interface List {
  entries?: chat.Entry[];
  /** How many were asked for. If as many came, there may be more. */
  limit: number;
  error?: string;
}

export const useChats = create<List>(() => ({ limit: page }));

let latest = 0;

async function load() {
  const request = ++latest; // answers can overtake each other
  try {
    const entries = (await Sessions.List(useChats.getState().limit)) ?? [];
    if (request !== latest) return;
    useChats.setState({ entries, error: undefined });
  } catch (error) {
    useChats.setState({ error: sentence(error) });
  }
}

export const followChats = () => onChanged("chats", load);

export function loadMore() {
  useChats.setState(({ limit }) => ({ limit: limit + page }));
  void load();
}
