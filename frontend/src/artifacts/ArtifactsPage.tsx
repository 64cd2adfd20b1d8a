import { useEffect, useState } from "react";
import { Artifacts, type chat } from "../backend";
import { useChats } from "../chats/list";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { SearchPage } from "../ui/SearchPage";
import { Busy, Placeholder } from "../ui/Status";
import { Card } from "./Card";

const tabs = [
  { value: "", label: "All" },
  { value: "image", label: "Images" },
  { value: "file", label: "Files" },
  { value: "link", label: "Links" },
];

const page = 60;

export default function ArtifactsPage() {
  const [filter, setFilter] = useState({ kind: "", query: "", limit: page });
  const [{ list, error }, setFound] = useState<{ list?: chat.Artifact[]; error?: string }>({});
  const chats = useChats((s) => s.entries); // which change whenever a turn ends

  useEffect(() => {
    let wanted = chats !== undefined;
    Artifacts.List(filter.kind, filter.query, filter.limit).then(
      (list) => wanted && setFound({ list }),
      (error) => wanted && setFound({ error: sentence(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [filter, chats]);

  return (
    <SearchPage
      title="Artifacts"
      tabs={tabs}
      tab={filter.kind}
      onTab={(kind) => setFilter({ ...filter, kind, limit: page })}
      query={filter.query}
      onQuery={(query) => setFilter({ ...filter, query, limit: page })}
    >
      {!list && !error && <Busy>Looking through your chats</Busy>}
      {error && (
        <Placeholder title="The artifacts could not be listed">
          {error}
          <Button onClick={() => setFilter({ ...filter })}>Try again</Button>
        </Placeholder>
      )}
      {list?.length === 0 &&
        (filter.query || filter.kind ? (
          <Placeholder title="Nothing matches">Try another word, or another tab.</Placeholder>
        ) : (
          <Placeholder title="Nothing here yet">
            The images and files that Hermes makes, and the links that it gives you, are gathered here.
          </Placeholder>
        ))}
      <ul aria-label="Artifacts" className="grid grid-cols-[repeat(auto-fill,minmax(190px,1fr))] gap-3">
        {list?.map((artifact) => (
          <Card key={artifact.chat + artifact.target} artifact={artifact} />
        ))}
      </ul>
      {list?.length === filter.limit && (
        <Button
          className="mt-4 shrink-0 self-center"
          onClick={() => setFilter({ ...filter, limit: filter.limit + page })}
        >
          Show older ones
        </Button>
      )}
    </SearchPage>
  );
}
