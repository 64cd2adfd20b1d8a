import { addToComposer, fenced } from "../composer/insert";
import { useChat } from "../conversation/current";
import type { DiffLine } from "../tools/diff";
import { Button } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { relativeTo } from "../ui/format";

/** It has its own copy of the line, so that it outlives a change to the diff. */
export interface Comment {
  key: string;
  /** Absolute. */
  path: string;
  line: DiffLine;
  text: string;
}

interface Props {
  comment: Comment;
  focus: boolean;
  onChange(comment: Comment): void;
  onClose(): void;
}

export function CommentBox({ comment, focus, onChange, onClose }: Props) {
  const { path, line, text } = comment;
  const dir = useChat((s) => s.chat.dir);
  // The agent reads a path from the chat's folder, which need not be the top of the repository.
  const name = relativeTo(dir, path);
  const place = `${name}:${line.number}${line.sign === "-" ? " (a removed line)" : ""}`;

  function add() {
    if (!text.trim()) return;
    addToComposer(`${place}\n${fenced(line.sign + line.text.slice(0, 500), "diff")}${text.trim()}`, { focus: false });
    onClose();
  }

  return (
    <div className="shrink-0 space-y-2 border-t p-3">
      <p className="truncate font-mono text-xs text-dim">{place}</p>
      <div className="rounded-lg border bg-card px-2 py-1 focus-within:border-dim">
        <TextArea
          data-comment
          aria-label={`Comment on ${place}`}
          placeholder="What should change here?"
          autoFocus={focus}
          value={text}
          onChange={(event) => onChange({ ...comment, text: event.target.value })}
          onEnter={add}
          onEscape={onClose}
        />
      </div>
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" disabled={!text.trim()} onClick={add}>
          Add to the message
        </Button>
      </div>
    </div>
  );
}
