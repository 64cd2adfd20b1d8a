import { History, X } from "lucide-react";
import { focusComposer } from "../composer/focus";
import { currentId } from "../conversation/current";
import { useKept } from "../conversation/kept";
import { attempt } from "../conversation/note";
import { useKnown } from "../review/news";
import { Button, IconButton } from "../ui/Button";
import { undo } from "./rewind";

/** Offers to take back a rewind or a revert, until the chat goes on. */
export function UndoRow() {
  const last = useKnown((s) => s.news?.undo);
  const [dismissed, setDismissed] = useKept("undo dismissed", 0);
  if (!last || last.id <= dismissed) return null;

  function takeBack() {
    // Gone at once, or a double click would undo the one before it as well.
    useKnown.setState(({ news }) => ({ news: news && { ...news, undo: undefined } }));
    focusComposer();
    void attempt(undo(currentId()));
  }

  return (
    <div className="flex h-8 items-center gap-1 pr-1 pl-3">
      <History className="mr-1 text-dim" />
      <span className="flex-1 truncate">{last.kind === "rewind" ? "Rewound" : "Reverted"}</span>
      <Button look="quiet" className="font-medium text-ink" onClick={takeBack}>
        Undo the {last.kind}
      </Button>
      <IconButton icon={X} label="Keep it so" onClick={() => setDismissed(last.id)} />
    </div>
  );
}
