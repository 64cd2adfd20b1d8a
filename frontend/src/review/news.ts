// What is known of the open chat's changes. The engine says when to look again, so nothing here polls.
import { useEffect } from "react";
import { create } from "zustand";
import { type engine, type git, Review, stream } from "../backend";
import { useKept } from "../conversation/kept";
import { showNote } from "../conversation/note";
import { sentence } from "../ui/format";
import { oneAtATime } from "./latest";

interface Known {
  /** A new object whenever files may have changed. */
  news?: engine.ReviewNews;
  status?: git.Status;
  /** How many files have changed: in the working tree or, outside a repository, by the agent. */
  count?: number;
  error?: string;
}

export const useKnown = create<Known>(() => ({}));

/** Set while the working tree is on show. Only then are its files watched. */
export const useTreeShown = create(() => false);

export type Scope = "turn" | "chat" | "tree";

export function useScope() {
  const repository = useKnown((s) => s.news?.repository);
  return useKept<Scope>("review scope", repository ? "tree" : "chat");
}

let ask = () => {};

/** Has the engine look again. */
export const refresh = () => ask();

async function look(chat: string, repository: boolean): Promise<Known> {
  try {
    const status = repository ? await Review.Status(chat) : undefined;
    return { status, count: status?.count ?? (await Review.Changes(chat, "chat")).files.length, error: undefined };
  } catch (error) {
    return { status: undefined, count: 0, error: sentence(error) };
  }
}

function follow(chat: string, tree: boolean) {
  const queue = oneAtATime();
  let open = true;
  const end = stream<object, engine.ReviewNews>("review", {
    args: () => ({ chat, tree }),
    message(news) {
      useKnown.setState({ news });
      if (news.notice) showNote({ text: news.notice });
      queue(() => look(chat, news.repository).then((known) => open && useKnown.setState(known)));
    },
    ended: (reason) => useKnown.setState({ error: reason && sentence(reason) }),
  });
  ask = () => end.send({});
  addEventListener("focus", refresh); // the user may be back from an editor
  return () => {
    open = false;
    end.close();
    removeEventListener("focus", refresh);
  };
}

export function useFollowChanges(chat: string) {
  const tree = useTreeShown();
  useEffect(() => (chat ? () => useKnown.setState({}, true) : undefined), [chat]);
  useEffect(() => (chat ? follow(chat, tree) : undefined), [chat, tree]);
}
