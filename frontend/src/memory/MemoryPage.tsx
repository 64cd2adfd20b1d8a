import { useEffect, useState } from "react";
import { useSettings } from "../app/settings";
import { type bridge, Memory } from "../backend";
import { useChats } from "../chats/list";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { SearchPage } from "../ui/SearchPage";
import { Busy, Placeholder } from "../ui/Status";
import { Entries } from "./Entries";
import { Lesson } from "./Lesson";

const tabs = [
  { value: "entries", label: "Entries" },
  { value: "journey", label: "Journey" },
];

const page = 200;

export default function MemoryPage() {
  const [tab, setTab] = useState("entries");
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(page);
  const [{ learnt, error }, setLoaded] = useState<{ learnt?: bridge.Learnt; error?: string }>({});

  // Each change is announced along with the chats. One made in an editor shows when the window is back.
  useEffect(() => {
    let latest = 0;
    function load() {
      const mine = ++latest;
      Memory.Learnt(limit).then(
        (learnt) => mine === latest && setLoaded({ learnt }),
        (error) => mine === latest && setLoaded({ error: sentence(error) }),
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
  }, [limit]);

  const matches = (text = "") => text.toLowerCase().includes(query.trim().toLowerCase());
  const lessons = learnt?.lessons.filter(
    (l) => (tab === "journey" || l.state === "proposed") && l.edits.some((e) => matches(e.old) || matches(e.new)),
  );
  return (
    <SearchPage title="Memory" tabs={tabs} tab={tab} onTab={setTab} query={query} onQuery={setQuery}>
      {!learnt && !error && <Busy>Reading the memory</Busy>}
      {error && <Placeholder title="The memory could not be read">{error}</Placeholder>}
      {tab === "journey" && lessons?.length === 0 && (
        <Placeholder title={query ? "Nothing matches" : "Nothing learnt yet"}>
          {query ? "Try another word." : "Each change to the memory is listed here, and can be undone."}
        </Placeholder>
      )}
      <div className="mx-auto flex w-full max-w-3xl flex-col gap-5">
        <ul aria-label="Changes" className="flex flex-col gap-2.5 empty:hidden">
          {lessons?.map((lesson) => (
            <Lesson key={lesson.id} lesson={lesson} />
          ))}
        </ul>
        {tab === "entries" && learnt?.pages.map((p) => <Entries key={p.target} page={p} matches={matches} />)}
        {tab === "journey" && learnt?.lessons.length === limit && (
          <Button className="self-center" onClick={() => setLimit(limit + page)}>
            Show older ones
          </Button>
        )}
      </div>
    </SearchPage>
  );
}
