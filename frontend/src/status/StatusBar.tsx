import clsx from "clsx";
import { Moon, Shield, ShieldOff, Sun, SunMoon } from "lucide-react";
import { useSettings } from "../app/settings";
import { setTheme, useTheme } from "../app/theme";
import { runCommand } from "../composer/submit";
import { useChat } from "../conversation/current";
import { RepositoryStatus } from "../review/status";
import { Button, IconButton } from "../ui/Button";
import { dollars, tokens } from "../ui/format";
import { Menu, MenuChoices, MenuSeparator, MenuToggle } from "../ui/Menu";
import { VoiceStatus } from "../voice/controls";
import { Machine } from "./Machine";
import { Profile } from "./Profile";

export function StatusBar() {
  return (
    <footer className="flex h-7 shrink-0 items-center gap-1 border-t bg-sidebar px-2 text-[11px] text-dim">
      <Machine />
      <Profile />
      <Approvals />
      <RepositoryStatus />
      <span className="flex-1" />
      <Usage />
      <VoiceStatus />
      <ThemeMenu />
    </footer>
  );
}

const modes = [
  { value: "manual", label: "Manual approvals", hint: "Ask me before every dangerous command" },
  { value: "smart", label: "Smart approvals", hint: "A model passes the harmless ones and asks about the rest" },
  { value: "off", label: "Approvals off", hint: "Only the blocklist and my own rules apply" },
] as const;

function Approvals() {
  const mode = useSettings((s) => s.info?.approvalMode ?? "manual");
  const yolo = useChat((s) => s.activity.yolo ?? false);
  const unguarded = yolo || mode === "off";
  const Icon = unguarded ? ShieldOff : Shield;
  return (
    <Menu
      trigger={
        <Button look="quiet" data-tour="approvals">
          <Icon className={clsx("size-3", unguarded && "text-accent")} />
          {yolo ? "YOLO in this chat" : modes.find(({ value }) => value === mode)?.label}
        </Button>
      }
    >
      <MenuChoices value={mode} choices={modes} onChange={(to) => runCommand(`/approvals ${to}`)} />
      <MenuSeparator />
      <MenuToggle
        label="YOLO"
        hint="Turn approvals off for this chat alone"
        checked={yolo}
        onChange={(on) => runCommand(on ? "/yolo on" : "/yolo off")}
      />
    </Menu>
  );
}

function Usage() {
  const { usage, contextUsed: used, contextWindow: window } = useChat((s) => s.chat);
  if (!usage?.requests) return null;
  const sent = usage.input + usage.cacheRead + usage.cacheWrite;
  return (
    <>
      <Button look="quiet" title="Show what fills the context" onClick={() => runCommand("/context", { show: true })}>
        {window > 0 && (
          <span className="h-1 w-14 overflow-hidden rounded-full bg-line">
            <span className="block h-full min-w-0.5 bg-accent" style={{ width: `${(100 * used) / window}%` }} />
          </span>
        )}
        {window > 0 ? `${tokens(used)} of ${tokens(window)}` : `${tokens(used)} tokens`}
      </Button>
      <Button
        look="quiet"
        title="Show tokens and cost"
        className="gap-4"
        onClick={() => runCommand("/usage", { show: true })}
      >
        {usage.cacheRead > 0 && <span>{Math.round((100 * usage.cacheRead) / sent)}% cached</span>}
        <span>
          {usage.unpriced === usage.requests ? "cost unknown" : (usage.unpriced ? "over " : "") + dollars(usage.cost)}
        </span>
      </Button>
    </>
  );
}

const themes = [
  { value: "system", label: "Like the system" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
] as const;

function ThemeMenu() {
  const theme = useTheme();
  return (
    <Menu trigger={<IconButton icon={{ system: SunMoon, light: Sun, dark: Moon }[theme]} label="Theme" />}>
      <MenuChoices value={theme} choices={themes} onChange={setTheme} />
    </Menu>
  );
}
