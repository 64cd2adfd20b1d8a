import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { Virtuoso } from "react-virtuoso";
import { useKept } from "../conversation/kept";
import { openFile } from "../files/actions";
import { sentence } from "../ui/format";
import { Problem } from "../ui/Status";
import { type Comment, CommentBox } from "./CommentBox";
import { refresh } from "./news";
import { RevertDialog } from "./RevertDialog";
import { type Controls, RowView } from "./RowView";
import { type Folds, keyOf, type Part, type Section, toRows } from "./rows";
import { usePatches } from "./usePatches";

interface Props {
  chat: string;
  /** The folder that the files' paths start from. */
  root: string;
  sections: Section[];
  warning?: string;
  empty: ReactNode;
  /** What goes below the list. */
  children?: ReactNode;
}

const noFolds: Folds = {};

/** Git writes a slash on every system. A file that the agent changed outside the root has its whole path already. */
function absolute(root: string, path: string) {
  if (/^([/\\]|\w:)/.test(path)) return path;
  return root.startsWith("/") ? `${root}/${path}` : `${root}/${path}`.replaceAll("/", "\\");
}

/** Changed files with their diffs. */
export function Changes({ chat, root, sections, warning, empty, children }: Props) {
  const [folds, setFolds] = useKept("review folds", noFolds);
  const [comment, setComment] = useKept<Comment | false>("review comment", false);
  const [reverting, setReverting] = useState<Part>();
  const [failure, setFailure] = useState("");
  const { value: patches, error } = usePatches(chat, sections, folds);
  const rows = useMemo(() => toRows(sections, patches, folds), [sections, patches, folds]);
  const list = useRef<HTMLDivElement>(null);
  const commentOpener = useRef<HTMLElement>(null);
  const changing = useRef<Promise<unknown>>(Promise.resolve());

  /** The row that had the focus may be about to go. */
  const focusList = () => list.current?.focus();

  const controls: Controls = {
    commented: comment ? comment.key : "",
    fold: ({ section, file }, open) => setFolds({ ...folds, [keyOf(section, file)]: open }),
    open: (path, line) => openFile(absolute(root, path), line),
    revert: setReverting,
    comment({ key, file, line }, opener) {
      commentOpener.current = opener;
      setComment({ key, path: absolute(root, file.path), line, text: comment ? comment.text : "" });
      list.current?.parentElement?.querySelector<HTMLElement>("[data-comment]")?.focus();
    },
    change(run) {
      setFailure("");
      focusList();
      // Git locks its index, so changes go one after another.
      changing.current = changing.current.then(run).then(refresh, (error) => {
        setFailure(sentence(error));
        refresh();
      });
    },
  };

  function closeComment() {
    setComment(false);
    if (commentOpener.current?.isConnected) commentOpener.current.focus();
    else focusList();
  }

  return (
    <>
      <div className="max-h-1/4 shrink-0 overflow-y-auto border-b px-3 py-1.5 text-xs empty:hidden">
        {warning && <p className="text-dim">{warning}</p>}
        <Problem>{failure || error}</Problem>
      </div>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes the focus between the buttons in it */}
      <div ref={list} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none" onKeyDown={moveFocus}>
        {rows.length === 0 ? (
          empty
        ) : (
          <Virtuoso
            role="group"
            aria-label="Changed files"
            data={rows}
            computeItemKey={(_, row) => row.key}
            itemContent={(_, row) => <RowView row={row} controls={controls} />}
            defaultItemHeight={18}
            increaseViewportBy={300}
          />
        )}
      </div>
      {comment ? (
        <CommentBox comment={comment} focus={!!commentOpener.current} onChange={setComment} onClose={closeComment} />
      ) : (
        children
      )}
      {reverting && <RevertDialog part={reverting} afterClose={focusList} onClose={() => setReverting(undefined)} />}
    </>
  );
}

/** The arrows go from file to line to file, since a stop of Tab on every line would bury all that follows. */
function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-stop]")];
  const at = stops.indexOf(event.target as HTMLElement);
  const { top } = event.currentTarget.getBoundingClientRect();
  const next = at < 0 ? stops.find((stop) => stop.getBoundingClientRect().top >= top) : stops[at + step];
  event.preventDefault();
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}
