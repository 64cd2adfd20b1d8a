import type { ISearchResultChangeEvent } from "@xterm/addon-search";
import { ChevronDown, ChevronUp, X } from "lucide-react";
import { useEffect, useState } from "react";
import { create } from "zustand";
import { IconButton } from "../ui/Button";
import { Input } from "../ui/Field";
import type { Screen } from "./screen";

/** The query outlasts the bar, for the next search. */
const useQuery = create(() => "");

const amber = "#d98f1f";
const decorations = {
  matchBorder: amber,
  activeMatchBackground: amber,
  matchOverviewRuler: amber,
  activeMatchColorOverviewRuler: amber,
};

function tally({ resultIndex, resultCount }: ISearchResultChangeEvent) {
  if (resultCount === 0) return "No match";
  return resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`;
}

/** Searches the scrollback, from the newest line up. */
export function SearchBar({ screen, onClose }: { screen: Screen; onClose(): void }) {
  const { search } = screen;
  const query = useQuery();
  const [found, setFound] = useState("");
  const older = () => search.findPrevious(query, { decorations });
  const newer = () => search.findNext(query, { decorations });

  useEffect(() => {
    const counting = search.onDidChangeResults((results) => setFound(tally(results)));
    search.findPrevious(query, { decorations, incremental: true });
    return () => {
      counting.dispose();
      search.clearDecorations();
    };
  }, [search, query]);

  function close() {
    onClose();
    screen.focus();
  }

  return (
    <search className="sheet absolute top-0 right-4 flex max-w-[calc(100%-1.5rem)] items-center gap-0.5 p-1">
      <Input
        autoFocus
        aria-label="Find in the terminal"
        className="h-6.5! w-40!"
        value={query}
        onFocus={(event) => event.target.select()}
        onChange={(event) => useQuery.setState(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.shiftKey && newer()}
        onEnter={older}
        onEscape={close}
      />
      <span role="status" className="shrink-0 px-1 text-xs text-dim">
        {query && found}
      </span>
      <IconButton icon={ChevronUp} label="Older match" onClick={older} />
      <IconButton icon={ChevronDown} label="Newer match" onClick={newer} />
      <IconButton icon={X} label="Close the search" onClick={close} />
    </search>
  );
}
