import { useEffect, useState } from "react";
import { create } from "zustand";
import { Files, onChanged } from "../backend";
import { currentId, useChat } from "../conversation/current";
import { sentence } from "../ui/format";

/** Counts the engine's announcements, of which an edit to a project and a new connection are two. */
const useAnnounced = create(() => 0);
onChanged("chats", () => useAnnounced.setState((n) => n + 1));

/** The open chat's folders. The list keeps its identity until they change or reload is called. */
export function useRoots() {
  const [roots, setRoots] = useState<string[]>([]);
  const [error, setError] = useState<string>();
  const announced = useAnnounced();
  const occasion = useChat(({ chat }) => chat.dir && JSON.stringify([chat.dir, chat.project, announced]));

  useEffect(() => {
    if (!occasion) return;
    let current = true;
    Files.Roots(currentId()).then(
      (found) => {
        if (!current) return;
        setError(undefined);
        setRoots((old) => (JSON.stringify(old) === JSON.stringify(found) ? old : found));
      },
      (error) => current && setError(sentence(error)),
    );
    return () => {
      current = false;
    };
  }, [occasion]);

  function reload() {
    setRoots([...roots]);
    useAnnounced.setState(announced + 1);
  }
  return { roots, error, reload };
}
