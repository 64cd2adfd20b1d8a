import { useEffect, useState } from "react";
import { useSettings } from "../app/settings";
import { type bridge, Memory, Skills } from "../backend";
import { useChats } from "../chats/list";
import { sentence } from "../ui/format";

interface Loaded {
  learnt?: bridge.Learnt;
  shelves?: bridge.Shelves;
  error?: string;
}

/** Follows the memory with its latest changes, and the skills as seen from a folder. */
export function useLearnt(dir: string, limit: number) {
  const [loaded, setLoaded] = useState<Loaded>({});

  // Each change is announced along with the chats. One made in an editor shows when the window is back.
  useEffect(() => {
    let latest = 0;
    function load() {
      const mine = ++latest;
      Promise.all([Memory.Learnt(limit), Skills.List(dir)]).then(
        ([learnt, shelves]) => mine === latest && setLoaded({ learnt, shelves }),
        (error) => mine === latest && setLoaded((was) => ({ ...was, error: sentence(error) })),
      );
    }
    load();
    const stops = [useChats.subscribe(load), useSettings.subscribe(load)];
    addEventListener("focus", load);
    return () => {
      latest++;
      removeEventListener("focus", load);
      for (const stop of stops) stop();
    };
  }, [dir, limit]);

  return loaded;
}
