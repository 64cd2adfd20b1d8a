import { useCallback, useMemo } from "react";
import { navigate } from "../app/route";
import { Review } from "../backend";
import { showNote } from "../conversation/note";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Busy, Placeholder } from "../ui/Status";
import { Changes } from "./Changes";
import { useLatest } from "./latest";
import { useKnown } from "./news";
import type { Change, Section } from "./rows";

/** What the agent did to files, as its checkpoints have it. */
export function AgentChanges({ chat, area }: { chat: string; area: "turn" | "chat" }) {
  const news = useKnown((s) => s.news);
  const { value: list, error } = useLatest(
    useCallback(async () => news && Review.Changes(chat, area), [chat, area, news]),
  );
  const sections = useMemo((): Section[] => {
    if (!list) return [];
    const revert: Change = async ({ path }) => {
      const { text } = await Review.Rewind(chat, { message: list.message, files: true, chat: false, only: path });
      showNote({ text });
    };
    return [{ area, title: `Hermes changed ${count(list.files.length, "file")}`, files: list.files, revert }];
  }, [chat, area, list]);

  if (error) return <Placeholder title="The changes could not be read">{error}</Placeholder>;
  if (!list) {
    return (
      <div className="m-auto">
        <Busy>Looking for changes</Busy>
      </div>
    );
  }
  const empty = list.off ? (
    <Placeholder title="Checkpoints are off">
      Without them, Hermes's changes cannot be told from yours.
      <Button className="text-ink" onClick={() => navigate("/settings/safety")}>
        Open the settings
      </Button>
    </Placeholder>
  ) : (
    <Placeholder title={area === "turn" ? "No changes in the last turn" : "No changes in this chat"}>
      What Hermes does to files, by tool or by command, shows here.
    </Placeholder>
  );
  return (
    <Changes
      chat={chat}
      root={list.root}
      sections={sections}
      warning={list.off && !list.files.length ? "" : list.gap}
      empty={empty}
    />
  );
}
