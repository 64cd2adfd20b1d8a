import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

/** One of a row of buttons that choose what is shown below them. */
export function Tab({
  icon: Icon,
  current,
  className,
  children,
  ...props
}: ComponentProps<"button"> & { icon?: LucideIcon; current: boolean }) {
  return (
    <button
      type="button"
      aria-current={current}
      className={clsx(
        "flex h-7 shrink-0 items-center gap-1.5 rounded-lg px-2.5 whitespace-nowrap",
        current ? "bg-selected font-medium" : "text-dim hover:text-ink",
        className,
      )}
      {...props}
    >
      {Icon && <Icon className="size-3.5" />}
      {children}
    </button>
  );
}
