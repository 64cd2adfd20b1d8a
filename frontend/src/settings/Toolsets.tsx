import { type engine, Settings } from "../backend";
import { sentence } from "../ui/format";
import { Problem } from "../ui/Status";
import { Switch } from "../ui/Switch";
import type { ControlProps } from "./controls";
import { useSaved } from "./page";

export function Toolsets({ page }: ControlProps) {
  return (
    <ul className="divide-y border-t">
      {page.toolsets.map((toolset) => (
        <Toolset key={toolset.name} {...toolset} />
      ))}
    </ul>
  );
}

function Toolset({ name, on, tools }: engine.Toolset) {
  const { value, set, error } = useSaved(on, (to) => Settings.SwitchToolset(name, to));
  const reasons = new Set(tools.flatMap(({ reason }) => (on && reason) || []));
  function which(reason: string) {
    const names = tools.filter((tool) => tool.reason === reason).map((tool) => tool.name);
    return names.length === tools.length ? "Unavailable" : `${names.join(", ")} unavailable`;
  }
  return (
    <li aria-label={name} className="flex items-center gap-5 py-2 last:pb-0">
      <div className="min-w-0 flex-1 text-xs">
        <h3 className="text-sm font-medium">{name}</h3>
        <p className="font-mono text-[11px] text-dim">{tools.map((tool) => tool.name).join(", ")}</p>
        {[...reasons].map((reason) => (
          <p key={reason} className="text-accent wrap-anywhere">
            {which(reason)}: {sentence(reason)}
          </p>
        ))}
        <Problem>{error}</Problem>
      </div>
      <Switch aria-label={name} checked={value} onCheckedChange={set} />
    </li>
  );
}
