import { ChevronDown, Gauge, Plus } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { useSettings } from "../app/settings";
import { useChat } from "../conversation/current";
import { Connect } from "../setup/Connect";
import { ConnectedModels } from "../setup/ModelList";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { sentence } from "../ui/format";
import { composing } from "../ui/keys";
import { Menu, MenuChoices } from "../ui/Menu";
import { focusComposer } from "./focus";
import { runCommand, usePickerOpen } from "./submit";

const setOpen = (open: boolean) => usePickerOpen.setState(open);

export function ModelPicker() {
  const model = useChat((s) => s.chat.model);
  const [adding, setAdding] = useState(false);
  return (
    <Popover.Root open={usePickerOpen()} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button look="quiet" data-tour="model" className="min-w-0" aria-label={`Model: ${model || "none"}`}>
          <span className="truncate">{model || "Choose a model"}</span>
          <ChevronDown className="size-3" />
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Models"
          side="top"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="sheet w-96 p-1"
          onEscapeKeyDown={(event) => composing(event) && event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (!adding) focusComposer();
          }}
        >
          <Models onAdd={() => setAdding(true)} />
        </Popover.Content>
      </Popover.Portal>
      {adding && (
        <Dialog title="Add a provider" onClose={() => setAdding(false)}>
          <Connect
            onConnected={async () => {
              setAdding(false);
              setOpen(true);
            }}
          />
        </Dialog>
      )}
    </Popover.Root>
  );
}

function Models({ onAdd }: { onAdd(): void }) {
  const { provider, model } = useChat((s) => s.chat);
  const [asDefault, setAsDefault] = useState(false);

  function pick(model: string, from = provider) {
    setOpen(false);
    void runCommand(`/model ${model} ${from ? `--provider ${from}` : ""} ${asDefault ? "--global" : ""}`);
  }

  return (
    <>
      <ConnectedModels current={{ provider, model }} onPick={pick} />
      <div className="mt-1 flex items-center justify-between border-t pt-1 pl-2 text-xs">
        <label className="flex items-center gap-1.5 text-dim">
          <input
            type="checkbox"
            className="accent-accent"
            checked={asDefault}
            onChange={(e) => setAsDefault(e.target.checked)}
          />
          Use for new chats too
        </label>
        <Popover.Close asChild>
          <Button look="quiet" onClick={onAdd}>
            <Plus className="size-3" /> Add a provider
          </Button>
        </Popover.Close>
      </div>
    </>
  );
}

export function EffortPicker() {
  const effort = useChat((s) => s.chat.effort) || "default";
  const efforts = useSettings((s) => s.info?.efforts) ?? [];
  const label = (level: string) =>
    ({ default: "Default effort", none: "No reasoning", xhigh: "Extra high" })[level] ?? sentence(level);
  return (
    <Menu
      afterClose={focusComposer}
      trigger={
        <Button look="quiet" data-tour="effort" title="How hard the model thinks">
          {/* Where there is little room, the model's name needs it more. */}
          <Gauge className="size-3.5 @xs:hidden" />
          <span className="@max-xs:sr-only">{label(effort)}</span>
          <ChevronDown className="size-3" />
        </Button>
      }
    >
      <MenuChoices
        value={effort}
        choices={["default", ...efforts].map((value) => ({ value, label: label(value) }))}
        onChange={(level) => runCommand(`/reasoning ${level}`)}
      />
    </Menu>
  );
}
