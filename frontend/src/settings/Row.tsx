import { Undo2 } from "lucide-react";
import { type ComponentType, useEffect, useRef, useState } from "react";
import { type bridge, Settings, Voice } from "../backend";
import { RetiredTips } from "../lib/tour/Guides";
import { Button } from "../ui/Button";
import { FieldRow } from "../ui/FieldRow";
import { DeviceChoice, ModelDownload } from "../voice/settings";
import { Choice, type ControlProps, Items, Theme, Toggle, Typed } from "./controls";
import { McpServers } from "./McpServers";
import { DefaultModel, Fallbacks, TaskModel } from "./Models";
import { Providers } from "./Providers";
import { useSaved } from "./page";
import { Secret } from "./Secret";
import type { Field } from "./schema";
import { Toolsets } from "./Toolsets";

const controls: Record<Field["type"], { Control: ComponentType<ControlProps>; wide?: boolean }> = {
  switch: { Control: Toggle },
  choice: { Control: Choice },
  count: { Control: Typed },
  number: { Control: Typed },
  seconds: { Control: Typed },
  text: { Control: Typed },
  folder: { Control: Typed },
  prose: { Control: Typed, wide: true },
  list: { Control: Items, wide: true },
  defaultModel: { Control: DefaultModel },
  model: { Control: TaskModel },
  models: { Control: Fallbacks, wide: true },
  providers: { Control: Providers, wide: true },
  toolsets: { Control: Toolsets, wide: true },
  mcpServers: { Control: McpServers, wide: true },
  device: { Control: DeviceChoice },
  secret: { Control: Secret },
  address: { Control: Typed },
  theme: { Control: Theme },
};

/** What stands before a field's control. */
const extras: Record<string, ComponentType> = { "display.in_app_tips": RetiredTips, "stt.local.model": ModelDownload };

const aliases: Record<string, string> = { "model.default": "model", "model.provider": "provider" };

const focusControl = (row: HTMLElement | null) =>
  row?.querySelector<HTMLElement>("[data-control] :is([aria-describedby], [role=switch])")?.focus();

export function Row({ field, page, wanted }: { field: Field; page: bridge.SettingsPage; wanted: boolean }) {
  const entry = page.entries[field.key];
  const { error, ...saved } = useSaved(entry?.value ?? {}, (value) =>
    field.key === "wake_word.enabled" ? Voice.SetWake(value.text === "true") : Settings.Change(field.key, value),
  );
  const [resets, setResets] = useState(0);
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (wanted) row.current?.scrollIntoView({ block: "center" });
    // A reset takes its own button away.
    if (wanted || resets > 0) focusControl(row.current);
  }, [wanted, resets]);

  const { Control, wide } = controls[field.type];
  const Extra = extras[field.key];
  return (
    <FieldRow
      ref={row}
      name={field.key}
      alias={aliases[field.key]}
      label={field.label}
      help={entry?.variable ? `${field.help} It now comes from ${entry.variable} in .env.` : field.help}
      error={error}
      wide={wide}
      action={
        entry?.changed && (
          <Reset
            label={field.label}
            sure={!wide && field.type !== "secret"}
            onReset={async () => (await saved.set({})) && setResets(resets + 1)}
          />
        )
      }
    >
      {(described) => (
        <>
          {Extra && <Extra />}
          <Control key={resets} field={field} page={page} described={described} {...saved} />
        </>
      )}
    </FieldRow>
  );
}

/** Unless it is sure, it asks first: a list, a key or a long text is not typed again in a moment. */
function Reset({ label, sure, onReset }: { label: string; sure: boolean; onReset(): void }) {
  const [asking, setAsking] = useState(false);
  return (
    <Button
      look="quiet"
      className="text-xs"
      aria-label={asking ? undefined : `Reset ${label}`}
      title="Go back to the default"
      onClick={sure || asking ? onReset : () => setAsking(true)}
      onBlur={() => setAsking(false)}
    >
      <Undo2 className="size-3.5" />
      {asking && <span className="text-bad">Delete all of it?</span>}
    </Button>
  );
}
