import clsx from "clsx";
import { Circle, CircleCheck, CircleDot, CircleSlash } from "lucide-react";
import type { chat } from "../backend";

const marks = {
  pending: { Icon: Circle, label: "To do", tone: "text-dim" },
  in_progress: { Icon: CircleDot, label: "In progress", tone: "" },
  completed: { Icon: CircleCheck, label: "Done", tone: "text-good" },
  cancelled: { Icon: CircleSlash, label: "Cancelled", tone: "text-dim" },
};

export function Todos({ items }: { items: chat.Todo[] }) {
  return (
    <ul className="space-y-1 border-t px-3 py-2">
      {items.map(({ id, content, status, parent }) => {
        const { Icon, label, tone } = marks[status];
        return (
          <li
            key={id}
            className={clsx(
              "flex gap-2 wrap-anywhere",
              parent && "pl-6",
              status === "cancelled" && "text-dim line-through",
            )}
          >
            <Icon role="img" aria-label={label} className={clsx("mt-0.5", tone)} />
            {content}
          </li>
        );
      })}
    </ul>
  );
}
