import type { kanban } from "../backend";

export type Status = kanban.Task["status"];

export const labels: Record<Status, string> = {
  triage: "Triage",
  todo: "Waiting",
  scheduled: "Scheduled",
  ready: "Ready",
  running: "Running",
  blocked: "Blocked",
  review: "Review",
  done: "Done",
  archived: "Archived",
};

export const statuses = Object.keys(labels) as Status[];

/** Whether a person can put a task there. It gets to the others by its links, its time or the dispatcher. */
export const takes = (status: Status) => !["todo", "scheduled", "running"].includes(status);

export interface Column {
  status: Status;
  tasks: kanban.Task[];
}

/** Sorts tasks into columns: those that are over by when they ended, and the rest as they came. */
export function columnsOf(tasks: kanban.Task[], query: string, archived: boolean): Column[] {
  const wanted = query.trim().toLowerCase();
  const found = tasks.filter((t) => [t.id, t.title, t.assignee, t.tenant].join(" ").toLowerCase().includes(wanted));
  return statuses
    .map((status) => ({ status, tasks: found.filter((task) => task.status === status) }))
    .filter(({ status, tasks }) => (status === "archived" ? archived : status !== "scheduled" || tasks.length > 0))
    .map(({ status, tasks }) => ({
      status,
      tasks: status === "done" || status === "archived" ? tasks.toSorted((a, b) => b.updated_at - a.updated_at) : tasks,
    }));
}
