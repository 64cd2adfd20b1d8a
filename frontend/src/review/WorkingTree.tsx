import { useEffect, useMemo } from "react";
import { type git, Review } from "../backend";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Busy, Placeholder } from "../ui/Status";
import { showChanges } from "./actions";
import { Changes } from "./Changes";
import { CommitBox } from "./CommitBox";
import { useKnown, useTreeShown } from "./news";
import type { Change, Section } from "./rows";

export function WorkingTree({ chat }: { chat: string }) {
  const { news, status, error } = useKnown();
  const sections = useMemo(() => (status ? sectionsOf(chat, status) : []), [chat, status]);
  useEffect(() => {
    useTreeShown.setState(true);
    return () => useTreeShown.setState(false);
  }, []);

  if (!news?.repository) {
    return (
      <Placeholder title="This folder is not in a git repository">
        <p>
          Run <code className="text-xs text-ink">git init</code> in it to stage and commit from here.
        </p>
        <Button className="text-ink" onClick={() => showChanges("chat")}>
          Show what Hermes changed
        </Button>
      </Placeholder>
    );
  }
  if (error) return <Placeholder title="The repository could not be read">{error}</Placeholder>;
  if (!status) {
    return (
      <div className="m-auto">
        <Busy>Asking git</Busy>
      </div>
    );
  }
  const warnings = [
    status.operation && `A ${status.operation} is under way.`,
    status.omitted > 0 && `The list leaves out ${count(status.omitted, "more file")}.`,
  ];
  return (
    <Changes
      chat={chat}
      root={status.root}
      sections={sections}
      warning={warnings.filter(Boolean).join(" ")}
      empty={<Placeholder title="Nothing to commit">Changes to the files show here as they happen.</Placeholder>}
    >
      <CommitBox chat={chat} status={status} />
    </Changes>
  );
}

function sectionsOf(chat: string, status: git.Status): Section[] {
  const stage: Change = (file, hunk) => Review.Stage(chat, file, hunk);
  return [
    { area: "unstaged", title: "Conflicts", files: status.conflicts, move: { verb: "Mark as resolved", one: stage } },
    {
      area: "staged",
      title: "Staged",
      files: status.staged,
      move: {
        verb: "Unstage",
        one: (file, hunk) => Review.Unstage(chat, file, hunk),
        all: () => Review.UnstageAll(chat),
      },
    },
    {
      area: "unstaged",
      title: "Not staged",
      files: status.unstaged,
      move: { verb: "Stage", one: stage, all: () => Review.StageAll(chat) },
      revert: (file, hunk) => Review.Revert(chat, file, hunk),
    },
  ];
}
