import type { ReactNode } from "react";
import { Tab } from "./Tab";

interface Props {
  label: string;
  items: { id: string; label: string }[];
  current?: string;
  onChoose(id: string): void;
  /** Goes below the list. */
  children?: ReactNode;
}

/** The list of sections at the left of a page that covers the chat. */
export function OverlayNav({ label, items, current, onChoose, children }: Props) {
  return (
    <nav
      aria-label={label}
      data-tour="overlay-nav"
      className="flex w-40 shrink-0 flex-col gap-0.5 border-r p-2 @3xl:w-48"
    >
      {items.map(({ id, label }) => (
        <Tab key={id} data-tour={`nav-${id}`} current={id === current} onClick={() => onChoose(id)}>
          {label}
        </Tab>
      ))}
      {children}
    </nav>
  );
}
