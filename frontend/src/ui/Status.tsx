import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

export function Spinner({ label }: { label?: string }) {
  const named = label && { role: "img", "aria-label": label, "aria-hidden": false };
  return <LoaderCircle className="size-3.5 text-dim motion-safe:animate-spin" {...named} />;
}

export function Busy({ children }: { children: ReactNode }) {
  return (
    <p className="flex items-center gap-2 text-dim">
      <Spinner />
      {children}
    </p>
  );
}

export function Problem({ children }: { children?: string }) {
  if (!children) return null;
  return (
    <p role="alert" className="whitespace-pre-wrap text-bad wrap-anywhere">
      {children}
    </p>
  );
}

/** Fills a view that has nothing else to show. */
export function Placeholder({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="m-auto flex max-w-lg flex-col items-center gap-2 p-6 text-center text-dim wrap-anywhere">
      <h2 className="text-lg font-semibold text-ink">{title}</h2>
      {children}
    </div>
  );
}
