import { useEffect, useState } from "react";
import { stream } from "../backend";
import { sentence } from "../ui/format";

/** Fetches now, and again whenever any process changes a board. `fetch` must keep its identity. */
export function useLive<T>(fetch: () => Promise<T>) {
  const [state, setState] = useState<{ value?: T; error?: string }>({});
  useEffect(() => {
    let asked = 0;
    let shown = 0;
    async function load() {
      const turn = ++asked;
      const next = await fetch().then(
        (value) => ({ value }),
        (error) => ({ error: sentence(error) }),
      );
      if (turn < shown) return; // a later answer has overtaken it
      shown = turn;
      setState(next);
    }
    const changes = stream("board", {
      args: () => ({}),
      message: load,
      ended: (reason) => setState({ error: sentence(reason ?? "the board can no longer be followed") }),
    });
    return () => {
      shown = Infinity;
      changes.close();
    };
  }, [fetch]);
  return state;
}
