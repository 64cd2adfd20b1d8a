// The controls that pick models.
import { ArrowUp, Plus, X } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactElement, useState } from "react";
import type { bridge, setup } from "../backend";
import { ConnectedModels } from "../setup/ModelList";
import { Button, IconButton } from "../ui/Button";
import { composing } from "../ui/keys";
import { SelectButton } from "../ui/Select";
import type { ControlProps } from "./controls";

interface ChooserProps {
  current?: setup.Pick;
  onPick(pick: setup.Pick): void;
  children: ReactElement;
}

function Chooser({ current, onPick, children }: ChooserProps) {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Models"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="sheet w-96 p-1"
          onEscapeKeyDown={(event) => composing(event) && event.preventDefault()}
        >
          <ConnectedModels
            current={current && { provider: "", ...current }}
            onPick={(model, provider = current?.provider) => {
              setOpen(false);
              onPick({ model, provider });
            }}
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

const nameOf = (page: bridge.SettingsPage, provider?: string) =>
  page.connections.find((c) => c.provider === provider)?.name ?? provider;

const labelOf = (page: bridge.SettingsPage, { model, provider }: setup.Pick) =>
  [model, nameOf(page, provider)].filter(Boolean).join(" · ");

/** Serves the default model and its provider, which are only ever changed together. */
export function DefaultModel({ field, page, set, described }: ControlProps) {
  const model = page.entries["model.default"]?.value.text ?? "";
  const written = page.entries["model.provider"]?.value.text;
  const provider = page.connections.find((c) => c.default)?.provider;
  const providerName = written === "auto" ? `Automatic: ${nameOf(page, provider)}` : nameOf(page, written);
  return (
    <Chooser current={{ provider, model }} onPick={(pick) => set({ models: [pick] })}>
      <SelectButton {...described}>
        {field.key === "model.provider" ? providerName : model || "The provider's own"}
      </SelectButton>
    </Chooser>
  );
}

export function TaskModel({ field, page, value, set, described }: ControlProps) {
  const current = value.models?.[0];
  return (
    <Chooser current={current} onPick={(pick) => set({ models: [pick] })}>
      <SelectButton {...described}>{current ? labelOf(page, current) : field.blank}</SelectButton>
    </Chooser>
  );
}

export function Fallbacks({ page, value: { models = [] }, set, described }: ControlProps) {
  return (
    <>
      <ol className="mb-2 empty:hidden">
        {models.map((pick, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the same model may be there twice, with different keys
          <li key={index} className="flex items-center gap-1">
            <span className="w-4 text-xs text-dim">{index + 1}</span>
            <span className="flex-1 truncate">{labelOf(page, pick)}</span>
            {index > 0 && (
              <IconButton
                icon={ArrowUp}
                label={`Try ${pick.model} sooner`}
                onClick={() => set({ models: models.toSpliced(index, 1).toSpliced(index - 1, 0, pick) })}
              />
            )}
            <IconButton
              icon={X}
              label={`Remove ${pick.model}`}
              onClick={() => set({ models: models.toSpliced(index, 1) })}
            />
          </li>
        ))}
      </ol>
      <Chooser onPick={(pick) => set({ models: [...models, pick] })}>
        <Button aria-describedby={described["aria-describedby"]}>
          <Plus className="size-3.5" /> Add a fallback
        </Button>
      </Chooser>
    </>
  );
}
