import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./Button";

interface Props {
  name: string;
  hint: string;
  /** An icon or a dot, before the name. */
  mark?: ReactNode;
  current: boolean;
  onSelect(): void;
  onClose(): void;
}

/** An item in a list of open things, such as terminals or files. */
export function ClosableTab({ name, hint, mark, current, onSelect, onClose }: Props) {
  return (
    <li
      ref={current ? reveal : undefined}
      className={clsx(
        "group flex h-7 max-w-44 shrink-0 items-center rounded-lg",
        current ? "bg-selected font-medium" : "text-dim hover:bg-selected/60",
      )}
    >
      <button
        type="button"
        title={hint}
        aria-current={current}
        className="flex h-full min-w-0 flex-1 items-center gap-1.5 rounded-lg pl-2"
        onClick={onSelect}
        onAuxClick={(event) => event.button === 1 && onClose()}
      >
        {mark}
        <span className="truncate">{name}</span>
      </button>
      <IconButton
        icon={X}
        label={`Close ${name}`}
        className={clsx(!current && "opacity-0 group-hover:opacity-100 focus-visible:opacity-100")}
        onClick={onClose}
      />
    </li>
  );
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
