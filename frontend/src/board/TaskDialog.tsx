import { useCallback, useState } from "react";
import { Board, type bridge, type kanban } from "../backend";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextArea } from "../ui/Field";
import { Select } from "../ui/Select";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { Attachments } from "./Attachments";
import { History } from "./History";
import { Parents } from "./Parents";
import { Section } from "./Section";
import { labels, statuses, takes } from "./statuses";
import { boxed, TaskForm } from "./TaskForm";
import { useLive } from "./useLive";

interface Props {
  id: string;
  view: bridge.BoardView;
  onClose(): void;
}

export function TaskDialog({ id, view, onClose }: Props) {
  const { value: detail, error: unread } = useLive(useCallback(() => Board.Detail(id), [id]));
  const [editing, setEditing] = useState(false);
  const { error, run } = useAction();
  const task = detail?.task ?? view.tasks.find((task) => task.id === id);
  const facts = task && [
    task.id,
    task.assignee || "No assignee",
    task.reviewer && `reviewed by ${task.reviewer}`,
    task.workspace_path,
  ];
  // Its card may be in another column by now, and so another element.
  const refocus = () => document.querySelector<HTMLElement>(`[data-task="${id}"]`)?.focus();
  return (
    <Dialog wide title={task?.title ?? id} onClose={onClose} afterClose={refocus}>
      <div className="flex items-center gap-2">
        <span id="task-column" hidden>
          Column
        </span>
        {task && (
          <Select
            aria-labelledby="task-column"
            value={task.status}
            choices={statuses
              .filter((s) => takes(s) || s === task.status)
              .map((value) => ({ value, label: labels[value] }))}
            onChange={(to) => run(() => Board.Move(id, to))}
          />
        )}
        <p className="flex-1 truncate text-xs text-dim">{facts?.filter(Boolean).join(" · ")}</p>
        <Button disabled={!detail} onClick={() => setEditing(true)}>
          Edit
        </Button>
        <Button onClick={onClose}>Close</Button>
      </div>
      <Problem>{unread ?? error}</Problem>
      {!detail && !unread && <Busy>Reading the task</Busy>}
      {detail && (
        <>
          {detail.task.status === "blocked" && detail.task.reason && (
            <p className="rounded-lg border border-accent px-3 py-2 whitespace-pre-wrap wrap-anywhere">
              {detail.task.reason}
            </p>
          )}
          {detail.task.body && <Markdown text={detail.task.body} />}
          {detail.task.result && (
            <Section title="Result">
              <Markdown text={detail.task.result} />
            </Section>
          )}
          <Parents
            parents={detail.parents}
            others={view.tasks.filter((other) => other.id !== id)}
            onAdd={(parent) => run(() => Board.Link(parent, id))}
            onRemove={(parent) => run(() => Board.Unlink(parent, id))}
          />
          <Attachments id={id} files={detail.attachments} />
          <History detail={detail} profile={view.profile} />
          <Reply task={detail.task} />
          {editing && <TaskForm view={view} task={detail.task} onClose={() => setEditing(false)} />}
        </>
      )}
    </Dialog>
  );
}

/** One text, which is a comment, the answer to a blocked task, or the verdict of a review. */
function Reply({ task }: { task: kanban.Task }) {
  const [text, setText] = useState("");
  const { error, run } = useAction();
  const send = (call: (id: string, text: string) => Promise<void>) => () =>
    run(() => call(task.id, text).then(() => setText("")));
  const blank = !text.trim();
  return (
    <div className="flex flex-col gap-2">
      <TextArea
        aria-label="Comment"
        placeholder="Write something for its next worker"
        className={boxed}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button disabled={blank} onClick={send(Board.Comment)}>
          Comment
        </Button>
        {task.status === "blocked" && (
          <Button look="primary" onClick={send(Board.Unblock)}>
            {blank ? "Unblock" : "Answer and unblock"}
          </Button>
        )}
        {task.status === "review" && (
          <>
            <Button disabled={blank} onClick={send(Board.RequestChanges)}>
              Request changes
            </Button>
            <Button look="primary" onClick={send(Board.Accept)}>
              Accept
            </Button>
          </>
        )}
      </div>
    </div>
  );
}
