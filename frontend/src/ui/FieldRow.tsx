import clsx from "clsx";
import { type ReactNode, type Ref, useId } from "react";
import { Problem } from "./Status";

/** What ties a control to its row's label, help and error. */
export interface Described {
  "aria-labelledby": string;
  "aria-describedby": string;
  "aria-invalid"?: boolean;
}

interface Props {
  /** Its key, and so its anchor for tours. */
  name: string;
  /** A second anchor. */
  alias?: string;
  label: string;
  help: ReactNode;
  error?: string;
  /** The control goes below the label, at full width. */
  wide?: boolean;
  /** Goes beside the label. */
  action?: ReactNode;
  ref?: Ref<HTMLDivElement>;
  children(described: Described): ReactNode;
}

/** One setting: what it is, its control, and what is wrong with it. */
export function FieldRow({ name, alias, label, help, error, wide, action, ref, children }: Props) {
  const id = useId();
  return (
    <div ref={ref} data-tour={`field-${name}`}>
      <div
        data-tour={alias && `field-${alias}`}
        className={clsx("flex gap-x-5 gap-y-2 px-3.5 py-2.5", wide ? "flex-col" : "items-center")}
      >
        <div className="min-w-0 flex-1">
          <div className="flex h-5 items-center gap-1">
            <span id={`${id}label`} title={name} className="truncate font-medium">
              {label}
            </span>
            {action}
          </div>
          <p id={`${id}help`} className="text-xs text-dim">
            {help}
          </p>
        </div>
        <div data-control className={clsx(!wide && "flex max-w-1/2 shrink-0 items-center gap-2")}>
          {children({
            "aria-labelledby": `${id}label`,
            "aria-describedby": `${id}help ${id}error`,
            "aria-invalid": error ? true : undefined,
          })}
        </div>
      </div>
      <div id={`${id}error`} className="-mt-1.5 px-3.5 pb-2.5 text-xs empty:hidden">
        <Problem>{error}</Problem>
      </div>
    </div>
  );
}
