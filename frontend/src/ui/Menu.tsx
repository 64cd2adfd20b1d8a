import { Check, ChevronRight } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { instead } from "./keys";

interface Props extends DropdownMenu.DropdownMenuProps {
  trigger: ReactElement;
  /** Places the focus, which otherwise goes back to the trigger. */
  afterClose?(): void;
}

export function Menu({ trigger, afterClose, children, ...root }: Props) {
  return (
    <DropdownMenu.Root modal={false} {...root}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="sheet min-w-40 p-1"
          onCloseAutoFocus={instead(afterClose)}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export const MenuItem = (props: DropdownMenu.DropdownMenuItemProps) => (
  <DropdownMenu.Item className="option" {...props} />
);

export function Submenu({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <DropdownMenu.Sub>
      <DropdownMenu.SubTrigger className="option">
        {label} <ChevronRight className="ml-auto text-dim" />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal>
        <DropdownMenu.SubContent collisionPadding={8} className="sheet max-h-80 min-w-40 overflow-y-auto p-1">
          {children}
        </DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  );
}

export const MenuSeparator = () => <DropdownMenu.Separator className="my-1 border-t" />;

function Ticked({ label, hint }: { label: ReactNode; hint?: string }) {
  return (
    <>
      <span className="w-4">
        <DropdownMenu.ItemIndicator>
          <Check />
        </DropdownMenu.ItemIndicator>
      </span>
      <span>
        {label}
        {hint && <span className="block text-xs text-dim">{hint}</span>}
      </span>
    </>
  );
}

interface ChoicesProps<T extends string> {
  value: T;
  choices: readonly { value: T; label: string; hint?: string }[];
  onChange(value: T): void;
}

export function MenuChoices<T extends string>({ value, choices, onChange }: ChoicesProps<T>) {
  return (
    <DropdownMenu.RadioGroup value={value}>
      {choices.map((choice) => (
        <DropdownMenu.RadioItem
          key={choice.value}
          value={choice.value}
          className="option"
          onSelect={() => onChange(choice.value)}
        >
          <Ticked label={choice.label} hint={choice.hint} />
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}

export function MenuToggle(props: {
  label: string;
  hint?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}) {
  return (
    <DropdownMenu.CheckboxItem className="option" checked={props.checked} onCheckedChange={props.onChange}>
      <Ticked label={props.label} hint={props.hint} />
    </DropdownMenu.CheckboxItem>
  );
}
