import { ChevronDown } from "lucide-react";
import { type ComponentProps, useId } from "react";
import { Button } from "./Button";
import type { Described } from "./FieldRow";
import { Menu, MenuChoices } from "./Menu";

/** A button that shows a value and opens a list. It is named by its label and then its value. */
export function SelectButton({ children, "aria-labelledby": label, ...props }: ComponentProps<"button">) {
  const value = useId();
  return (
    <Button aria-labelledby={`${label} ${value}`} className="max-w-full min-w-0 font-normal!" {...props}>
      <span id={value} className="truncate">
        {children}
      </span>
      <ChevronDown className="size-3 text-dim" />
    </Button>
  );
}

interface Props<T extends string> extends Partial<Described> {
  value: T;
  choices: readonly { value: T; label: string }[];
  onChange(value: T): void;
}

export function Select<T extends string>({ value, choices, onChange, ...described }: Props<T>) {
  const shown = choices.find((choice) => choice.value === value)?.label ?? value;
  return (
    <Menu trigger={<SelectButton {...described}>{shown}</SelectButton>}>
      <MenuChoices value={value} choices={choices} onChange={onChange} />
    </Menu>
  );
}
