import { Command, defaultFilter } from "cmdk";
import { Dialog } from "radix-ui";
import { useEffect, useMemo, useRef, useState } from "react";
import { closeOverlay } from "../app/overlay";
import { composing } from "../ui/keys";
import { atHand, type Entry, fetched } from "./entries";
import { useSaid } from "./useSaid";

const most = 50;

const plain = (text: string) => text.normalize("NFD").replace(/\p{Mn}/gu, "");

/** The best entries for a query, best first. A word of the hint counts too, but less, and accents do not. */
function rank(entries: Entry[], query: string): Entry[] {
  if (!query) return entries.filter((entry) => entry.first);
  const score = ({ label, hint = "" }: Entry) =>
    Math.max(defaultFilter(plain(label), query), plain(hint).toLowerCase().includes(query.toLowerCase()) ? 0.3 : 0);
  return entries
    .map((entry) => ({ entry, score: score(entry) }))
    .filter(({ score }) => score > 0.05)
    .sort((a, b) => b.score - a.score)
    .slice(0, most)
    .map(({ entry }) => entry);
}

/** Finds and runs anything: actions, chats, projects, commands and settings. */
export default function Palette() {
  const [entries, setEntries] = useState(atHand);
  const [query, setQuery] = useState("");
  const wanted = query.trim().slice(0, 100);
  const named = useMemo(() => rank(entries, plain(wanted)), [entries, wanted]);
  const said = useSaid(wanted);
  // What was said comes last, so that its late arrival does not move the selection.
  const shown = [...named, ...(said?.entries ?? [])];
  const idOf = (entry: Entry) => `${entries.indexOf(entry)} ${said?.entries.indexOf(entry) ?? -1}`;
  const [opener] = useState(document.activeElement as HTMLElement | null);
  const chosen = useRef<Entry>(undefined);

  useEffect(() => {
    for (const fetch of fetched) {
      fetch().then(
        (more) => setEntries((all) => [...all, ...more]),
        () => {}, // while offline, the rest is still of use
      );
    }
  }, []);

  return (
    <Dialog.Root open onOpenChange={closeOverlay}>
      <Dialog.Overlay className="fixed inset-0 z-10 bg-veil px-6 pt-[12vh]">
        <Dialog.Content
          aria-describedby={undefined}
          className="sheet mx-auto w-full max-w-xl"
          onEscapeKeyDown={(event) => composing(event) && event.preventDefault()}
          // An entry runs only now, so that it can place the focus itself.
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            opener?.focus();
            chosen.current?.run();
          }}
        >
          <Dialog.Title className="sr-only">Search and commands</Dialog.Title>
          <Command label="Search and commands" shouldFilter={false} vimBindings={false} loop>
            <Command.Input
              placeholder="Search chats, messages, settings and commands"
              className="h-11 w-full border-b px-4 text-base outline-none"
              value={query}
              onValueChange={setQuery}
            />
            <Command.List className="max-h-[55vh] scroll-py-1 overflow-y-auto p-1">
              {shown.map((entry) => (
                <Command.Item
                  key={idOf(entry)}
                  value={idOf(entry)}
                  className="option"
                  onSelect={() => {
                    chosen.current = entry;
                    closeOverlay();
                  }}
                >
                  <span className="w-19 shrink-0 text-xs text-dim">{entry.group}</span>
                  <span className="max-w-3/5 shrink-0 truncate">{entry.label}</span>
                  <span className="flex-1 truncate text-right text-xs text-dim">{entry.hint}</span>
                </Command.Item>
              ))}
            </Command.List>
            {(shown.length === 0 || said?.error) && (
              <p role="status" className="px-4 pt-1 pb-3 text-dim">
                {said ? (said.error ?? "Nothing matches. Try fewer letters.") : "Searching…"}
              </p>
            )}
          </Command>
        </Dialog.Content>
      </Dialog.Overlay>
    </Dialog.Root>
  );
}
