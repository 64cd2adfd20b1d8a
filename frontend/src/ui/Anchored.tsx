import { Popover } from "radix-ui";
import type { CSSProperties, ReactNode } from "react";
import { composing, instead } from "./keys";

interface Props {
  label: string;
  /** Places the box that it opens beside, in the nearest positioned parent. */
  box: CSSProperties;
  onClose(): void;
  afterClose(): void;
  children: ReactNode;
}

/** A popover beside a box that is not an element of ours, open for as long as it is mounted. */
export function Anchored({ label, box, onClose, afterClose, children }: Props) {
  return (
    <Popover.Root open modal onOpenChange={onClose}>
      <Popover.Anchor className="pointer-events-none absolute" style={box} />
      <Popover.Portal>
        <Popover.Content
          aria-label={label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          sticky="always"
          className="sheet max-w-sm p-1"
          onEscapeKeyDown={(event) => composing(event) && event.preventDefault()}
          onCloseAutoFocus={instead(afterClose)}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
