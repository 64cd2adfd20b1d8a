import { type KeyboardEvent, type RefObject, type SyntheticEvent, useState } from "react";
import type { filetree } from "../backend";
import { useChat } from "../conversation/current";
import { isFolder, MatchRow } from "../files/MatchRow";
import { useFind } from "../files/useFind";
import { useOptions } from "../ui/useOptions";
import { mentionAt, mentionOf } from "./mention";
import { above } from "./useCompletion";

interface Target {
  /** The text to complete, or "" to offer nothing. */
  text: string;
  field: RefObject<HTMLTextAreaElement | null>;
  send(): void;
}

/** Offers the chat's files and folders after an @ in a text area. */
export function useMentions({ text, field, send }: Target) {
  const dir = useChat((s) => s.chat.dir);
  const [caret, setCaret] = useState(0);
  const [dismissed, setDismissed] = useState<number>();
  const typed = mentionAt(text, caret);
  if (dismissed !== undefined && dismissed !== typed?.start) setDismissed(undefined);
  const mention = typed?.start === dismissed ? undefined : typed;
  const { found, pending, whenFound } = useFind(mention?.query, { folders: true });

  function replace(by: string) {
    if (!mention || !field.current) return;
    const spaceFollows = by.endsWith(" ") && text[caret] === " ";
    field.current.setSelectionRange(mention.start, caret + Number(spaceFollows));
    document.execCommand("insertText", false, by); // unlike setting the value, this can be undone
  }
  const choose = (match: filetree.Match) => replace(`${mentionOf(match.path, dir, isFolder(match))} `);
  /** Goes into a folder, where choosing would mention it. */
  function complete(match: filetree.Match) {
    if (!isFolder(match) || match.label === mention?.query || /["\n]/.test(match.label)) return choose(match);
    replace(`@${/[\s@`]/.test(match.label) ? '"' : ""}${match.label}`);
  }

  const options = useOptions({
    label: "Files",
    items: found?.matches ?? [],
    query: found?.query ?? "",
    className: above,
    render: (match) => <MatchRow match={match} />,
    choose,
    complete,
  });

  function onKeyDown(event: KeyboardEvent) {
    const { key } = event;
    if (key === "Escape" && (options.list || pending)) setDismissed(mention?.start);
    else if (!pending || event.shiftKey) return options.onKeyDown(event);
    else if (key === "Enter") whenFound((best) => (best ? choose(best) : send()));
    else if (key === "Tab") whenFound((best) => best && complete(best));
    else return options.onKeyDown(event);
    event.preventDefault();
  }

  /** For every event that can move the caret or the focus. */
  function track({ type, currentTarget: area }: SyntheticEvent<HTMLTextAreaElement>) {
    setCaret(type !== "blur" && area.selectionStart === area.selectionEnd ? area.selectionEnd : 0);
  }

  return { ...options, onKeyDown, track };
}
