import { useEffect, useEffectEvent, useRef, useState } from "react";
import { type bridge, type filetree, stream } from "../backend";
import { useCurrent } from "../conversation/current";
import { sentence } from "../ui/format";

type Waiter = (best?: filetree.Match) => void;

/** Searches the open chat's folders for as long as there is a query. Until an answer comes, the last one stands. */
export function useFind(query: string | undefined, { folders = false } = {}) {
  const chat = useCurrent((s) => s.id);
  const [{ found, error }, setOutcome] = useState<{ found?: filetree.Found; error?: string }>({});
  const ask = useRef<(query: string) => void>(undefined);
  const waiter = useRef<Waiter>(undefined);
  const searching = query !== undefined;

  const args = useEffectEvent((): bridge.FileSearch => ({ chat, folders, query: query ?? "" }));

  useEffect(() => {
    if (!searching || !chat) return;
    const { send, close } = stream<string, filetree.Found>("find file", {
      args: () => args(),
      message: (found) => setOutcome({ found }),
      ended: (reason) => setOutcome({ error: sentence(reason) }),
    });
    ask.current = send;
    return () => {
      close();
      setOutcome({});
    };
  }, [searching, chat]);

  useEffect(() => {
    waiter.current = undefined;
    if (query !== undefined) ask.current?.(query);
  }, [query]);

  // Not as the answer arrives: until it is drawn, a key still takes it to be pending.
  useEffect(() => {
    if (!found || found.query !== query) return;
    const waiting = waiter.current;
    waiter.current = undefined;
    waiting?.(found.matches[0]);
  }, [found, query]);

  return {
    found: searching ? found : undefined,
    error,
    pending: searching && !error && found?.query !== query,
    /** Lets a key that was pressed ahead of the answer act on that, and not on the one before. */
    whenFound(then: Waiter) {
      waiter.current = then;
    },
  };
}
