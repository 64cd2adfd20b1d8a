// Which part of the pane the user turned to last. A narrow pane shows only that part.
import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import { showPane } from "../app/layout";

type Part = "finder" | "tree" | "file";

/** Wanted is set until the part, which may still be loading, has taken the keyboard. */
export const useFocus = create<{ part: Part; wanted?: { line?: number } }>(() => ({ part: "file" }));

export function focusOn(part: Part, line?: number) {
  showPane("files");
  useFocus.setState({ part, wanted: { line } });
}

/** Calls take when the part should have the keyboard. */
export function useTakeFocus(part: Part, take: (line?: number) => void) {
  const wanted = useFocus((s) => s.part === part && s.wanted);
  const onWanted = useEffectEvent(take);
  useEffect(() => {
    if (!wanted) return;
    onWanted(wanted.line);
    useFocus.setState({ wanted: undefined });
  }, [wanted]);
}
