import { Plus, X } from "lucide-react";
import type { kanban } from "../backend";
import { IconButton } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Section } from "./Section";
import { labels } from "./statuses";

interface Props {
  parents: kanban.Task[];
  /** The tasks that could be added. */
  others: kanban.Task[];
  onAdd(id: string): void;
  onRemove(id: string): void;
}

export function Parents({ parents, others, onAdd, onRemove }: Props) {
  const offered = others.filter((task) => !parents.some((parent) => parent.id === task.id));
  if (parents.length + offered.length === 0) return null;
  const add = (
    <Menu trigger={<IconButton icon={Plus} label="Wait for another task" />}>
      <div className="max-h-64 max-w-96 overflow-y-auto">
        {offered.toReversed().map((task) => (
          <MenuItem key={task.id} onSelect={() => onAdd(task.id)}>
            <span className="flex-1 truncate">{task.title}</span>
            <span className="text-xs text-dim">{labels[task.status]}</span>
          </MenuItem>
        ))}
      </div>
    </Menu>
  );
  return (
    <Section title="Waits for" action={offered.length > 0 && add}>
      {parents.map((task) => (
        <p key={task.id} className="flex items-center gap-2">
          <span className="truncate">{task.title}</span>
          <span className="mr-auto text-xs text-dim">{labels[task.status]}</span>
          <IconButton icon={X} label={`Do not wait for ${task.title}`} onClick={() => onRemove(task.id)} />
        </p>
      ))}
    </Section>
  );
}
