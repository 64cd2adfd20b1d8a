import { useState } from "react";
import type { chat } from "../backend";
import { useChat } from "../conversation/current";
import { SkillList } from "../skills/SkillList";
import { Button } from "../ui/Button";
import { SearchPage } from "../ui/SearchPage";
import { Busy, Placeholder, Problem } from "../ui/Status";
import { Entries } from "./Entries";
import { Lesson } from "./Lesson";
import { useLearnt } from "./useLearnt";

const tabs = [
  { value: "skills", label: "Skills" },
  { value: "entries", label: "Memory" },
  { value: "journey", label: "Journey" },
];

const page = 200;

const wordsOf = ({ skill, edits, diffs = [] }: chat.Lesson) => [
  skill,
  ...edits.flatMap((e) => [e.old, e.new]),
  ...diffs.map((d) => d.unified),
];

export default function MemoryPage() {
  const [tab, setTab] = useState("skills");
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(page);
  const dir = useChat((s) => s.chat.dir) ?? "";
  const { learnt, shelves, error } = useLearnt(dir, limit);

  const matches = (text = "") => text.toLowerCase().includes(query.trim().toLowerCase());
  const lessons = learnt?.lessons.filter(
    (l) => (tab === "journey" || l.state === "proposed") && wordsOf(l).some(matches),
  );
  return (
    <SearchPage title="Skills & memory" tabs={tabs} tab={tab} onTab={setTab} query={query} onQuery={setQuery}>
      {!learnt && !error && <Busy>Reading what Hermes has learnt</Busy>}
      <Problem>{error}</Problem>
      {tab === "journey" && lessons?.length === 0 && (
        <Placeholder title={query ? "Nothing matches" : "Nothing learnt yet"}>
          {query ? "Try another word." : "Each change to a skill or to the memory is listed here, and can be undone."}
        </Placeholder>
      )}
      <div className="mx-auto flex w-full max-w-3xl flex-col gap-5">
        <ul aria-label="Changes" className="flex flex-col gap-2.5 empty:hidden">
          {lessons?.map((lesson) => (
            <Lesson key={lesson.id} lesson={lesson} />
          ))}
        </ul>
        {tab === "skills" && shelves && <SkillList dir={dir} shelves={shelves} matches={matches} />}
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
