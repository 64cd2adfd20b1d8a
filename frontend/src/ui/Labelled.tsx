import type { ReactNode } from "react";

/** A field of a form, under its name. */
export function Labelled({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the child is the control
    <label className="flex flex-col gap-1">
      <span className="font-medium">
        {label} {hint && <span className="ml-1 text-xs font-normal text-dim">{hint}</span>}
      </span>
      {children}
    </label>
  );
}
