// The controls for the plain types of field.
import clsx from "clsx";
import { X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { setTheme, themes, useTheme } from "../app/theme";
import type { bridge, setup } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { Input, TextArea } from "../ui/Field";
import type { Described } from "../ui/FieldRow";
import { Select } from "../ui/Select";
import { Switch } from "../ui/Switch";
import type { Field } from "./schema";

export interface ControlProps {
  field: Field;
  page: bridge.SettingsPage;
  described: Described;
  value: setup.Value;
  /** Saves a value, and says whether that worked. The row shows why not. */
  set(value: setup.Value): Promise<boolean>;
  forgetError(): void;
}

export function Toggle(props: ControlProps) {
  const { value, set, described } = props;
  // Only the engine knows what a variable stands for, so the field is shown as it is written.
  if (value.text?.includes("${")) return <Typed {...props} />;
  return <Switch checked={value.text === "true"} onCheckedChange={(on) => set({ text: `${on}` })} {...described} />;
}

export function Choice({ field, value, set, described }: ControlProps) {
  const choices = [...(field.blank ? [{ value: "", label: field.blank }] : []), ...(field.choices ?? [])];
  return <Select value={value.text ?? ""} choices={choices} onChange={(text) => set({ text })} {...described} />;
}

export function Theme({ described }: ControlProps) {
  return <Select value={useTheme()} choices={themes} onChange={setTheme} {...described} />;
}

/** Text that is saved on Enter or on leaving it. Until then it outlasts any change to the file. */
export function Typed({ field, value, set, forgetError, described }: ControlProps) {
  const [draft, setDraft] = useState<string>();
  const saved = value.text ?? "";
  async function commit() {
    if (draft === undefined) return;
    if (draft === saved) forgetError();
    else if (!(await set({ text: draft }))) return;
    setDraft((latest) => (latest === draft ? undefined : latest));
  }
  function abandon() {
    setDraft(undefined);
    forgetError();
  }
  const onRemoval = useEffectEvent(commit);
  useEffect(() => () => void onRemoval(), []);

  const shared = {
    value: draft ?? saved,
    placeholder: field.blank,
    onChange: (event: { target: { value: string } }) => setDraft(event.target.value),
    // A switch to another window, perhaps to edit the file, leaves the field as it is.
    onBlur: () => document.hasFocus() && commit(),
    onEscape: draft === undefined ? undefined : abandon,
    ...described,
  };
  if (field.type === "prose") {
    return (
      <div className="rounded-lg border px-2 py-1 -outline-offset-2 outline-accent focus-within:outline-2">
        <TextArea className="min-h-10 text-sm!" {...shared} />
      </div>
    );
  }
  const numeric = ["count", "number", "seconds"].includes(field.type);
  const unit = field.type === "seconds" ? "seconds" : field.unit;
  return (
    <>
      <Input
        type={field.type === "secret" ? "password" : undefined}
        className={clsx(numeric ? "w-24! text-right" : "w-56!")}
        onEnter={commit}
        {...shared}
      />
      {unit && <span className="text-xs text-dim">{unit}</span>}
    </>
  );
}

export function Items({ field, value: { items = [] }, set, described }: ControlProps) {
  const [draft, setDraft] = useState("");
  const input = useRef<HTMLInputElement>(null);
  async function add() {
    if (!draft.trim()) return;
    setDraft("");
    if (!(await set({ items: [...items, draft.trim()] }))) setDraft((next) => next || draft);
  }
  function remove(index: number) {
    input.current?.focus({ preventScroll: true });
    void set({ items: items.toSpliced(index, 1) });
  }
  return (
    <>
      <ul className="mb-2 flex flex-wrap gap-1.5 empty:hidden">
        {items.map((item, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a list may hold the same text twice
          <li key={index} className="flex max-w-full items-center rounded-lg bg-sidebar pl-2">
            <code className="font-mono text-xs wrap-anywhere">{item}</code>
            <IconButton icon={X} label={`Remove ${item}`} onClick={() => remove(index)} />
          </li>
        ))}
      </ul>
      <div className="flex gap-2">
        <Input
          ref={input}
          placeholder={`Such as ${field.blank}`}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onEnter={add}
          onEscape={draft ? () => setDraft("") : undefined}
          {...described}
        />
        <Button aria-label={`Add to ${field.label}`} disabled={!draft.trim()} onClick={add}>
          Add
        </Button>
      </div>
    </>
  );
}
