import clsx from "clsx";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { composing, instead } from "./keys";

interface Props {
  title: string;
  wide?: boolean;
  onClose(): void;
  /** Places the focus, which otherwise goes back to where it was. */
  afterClose?(): void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is mounted. */
export function Dialog({ title, wide, onClose, afterClose, children }: Props) {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-10 grid place-items-center bg-veil p-6">
          <Radix.Content
            aria-describedby={undefined}
            className={clsx(
              "sheet flex max-h-[calc(100vh-3rem)] w-full flex-col gap-3 overflow-y-auto p-5",
              wide ? "max-w-2xl" : "max-w-md",
            )}
            onCloseAutoFocus={instead(afterClose ?? (() => opener?.focus()))}
            onEscapeKeyDown={(event) => composing(event) && event.preventDefault()}
          >
            <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
