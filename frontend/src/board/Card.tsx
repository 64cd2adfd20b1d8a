import clsx from "clsx";
import { ChevronsUp, Link2 } from "lucide-react";
import type { kanban } from "../backend";
import { when } from "../ui/format";
import { Spinner } from "../ui/Status";

/** What a card says. */
export function Face({ task }: { task: kanban.Task }) {
  const worker = task.in_review ? task.reviewer : task.assignee;
  return (
    <>
      <span className="line-clamp-3 font-medium wrap-anywhere">{task.title}</span>
      {task.reason && (
        <span
          className={clsx("line-clamp-3 text-xs wrap-anywhere", task.status === "blocked" ? "text-accent" : "text-dim")}
        >
          {task.reason}
        </span>
      )}
      <span className="flex items-center gap-2 text-xs text-dim">
        {task.status === "running" && <Spinner />}
        <span className={clsx("mr-auto truncate", task.status === "review" && !worker && "text-accent")}>
          {worker || (task.in_review ? "For you to review" : "No assignee")}
        </span>
        {!!task.scheduled_at &&
          new Date(task.scheduled_at * 1000).toLocaleString([], { dateStyle: "short", timeStyle: "short" })}
        {task.status === "done" && !!task.completed_at && when(task.completed_at * 1000)}
        {task.priority > 0 && (
          <ChevronsUp role="img" aria-hidden={false} aria-label={`Priority ${task.priority}`} className="size-3" />
        )}
        {task.status === "todo" && (
          <span className="flex items-center gap-0.5">
            <Link2 role="img" aria-hidden={false} aria-label="Waits for" className="size-3" /> {task.parents.length}
          </span>
        )}
      </span>
    </>
  );
}

export const cardShape = "flex flex-col gap-1 rounded-lg border bg-card px-2.5 py-2 text-left select-none";
