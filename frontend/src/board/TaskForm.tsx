import { type ComponentProps, useId, useState } from "react";
import { Board, type bridge, type kanban } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input, TextArea } from "../ui/Field";
import { Labelled } from "../ui/Labelled";
import { Select } from "../ui/Select";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { Parents } from "./Parents";

const workspaces = [
  { value: "scratch", label: "An empty folder" },
  { value: "dir", label: "A folder of yours" },
  { value: "worktree", label: "A git worktree" },
];

export const boxed = "rounded-lg border bg-card px-2 py-1 text-sm focus-visible:border-accent";

interface Props {
  view: bridge.BoardView;
  /** The task to change. Without one, a new one is made. */
  task?: kanban.Task;
  onClose(): void;
}

export function TaskForm({ view, task, onClose }: Props) {
  const [form, setForm] = useState<bridge.TaskForm>({
    title: task?.title ?? "",
    body: task?.body ?? "",
    assignee: task?.assignee ?? view.profile,
    reviewer: task?.reviewer ?? "",
    priority: task?.priority ?? 0,
    parents: [],
    workspace: "scratch",
    path: "",
    triage: false,
  });
  const set = (change: Partial<bridge.TaskForm>) => setForm({ ...form, ...change });
  const { error, run } = useAction();
  const save = (triage: boolean) =>
    run(() => (task ? Board.Edit(task.id, form) : Board.Create(view.board.slug, { ...form, triage })).then(onClose));
  const profiles = (none: string) => [
    { value: "", label: none },
    ...view.profiles.map((value) => ({ value, label: value })),
  ];

  return (
    <Dialog wide title={task ? "Edit the task" : "New task"} onClose={onClose}>
      <Labelled label="Title">
        <Input
          value={form.title}
          onChange={(event) => set({ title: event.target.value })}
          onEnter={() => save(false)}
        />
      </Labelled>
      <Labelled label="Description" hint="Its worker knows nothing else">
        <TextArea
          className={`${boxed} min-h-20`}
          value={form.body}
          onChange={(event) => set({ body: event.target.value })}
        />
      </Labelled>
      <div className="grid grid-cols-3 gap-3">
        <Choice
          label="Assignee"
          value={form.assignee}
          choices={profiles("Nobody")}
          onChange={(assignee) => set({ assignee })}
        />
        <Choice
          label="Reviewer"
          value={form.reviewer}
          choices={profiles("None")}
          onChange={(reviewer) => set({ reviewer })}
        />
        <Labelled label="Priority" hint="Higher is sooner">
          <Input
            type="number"
            defaultValue={form.priority}
            onChange={(event) => set({ priority: Math.trunc(Number(event.target.value)) })}
          />
        </Labelled>
        {!task && (
          <Choice
            label="Works in"
            value={form.workspace}
            choices={workspaces}
            onChange={(workspace) => set({ workspace })}
          />
        )}
        {form.workspace !== "scratch" && (
          <div className="col-span-2">
            <Labelled label={form.workspace === "dir" ? "Folder" : "Repository"}>
              <Input
                placeholder="~/project"
                value={form.path}
                onChange={(event) => set({ path: event.target.value })}
              />
            </Labelled>
          </div>
        )}
      </div>
      {!task && (
        <Parents
          parents={view.tasks.filter((other) => form.parents.includes(other.id))}
          others={view.tasks}
          onAdd={(id) => set({ parents: [...form.parents, id] })}
          onRemove={(id) => set({ parents: form.parents.filter((other) => other !== id) })}
        />
      )}
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        {!task && <Button onClick={() => save(true)}>Hold in triage</Button>}
        <Button look="primary" onClick={() => save(false)}>
          {task ? "Save" : "Add"}
        </Button>
      </div>
    </Dialog>
  );
}

function Choice({ label, ...select }: { label: string } & ComponentProps<typeof Select<string>>) {
  const id = useId();
  return (
    <div className="flex flex-col items-start gap-1">
      <span id={id} className="font-medium">
        {label}
      </span>
      <Select aria-labelledby={id} {...select} />
    </div>
  );
}
