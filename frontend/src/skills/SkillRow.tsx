import clsx from "clsx";
import { Archive, Pin, PinOff } from "lucide-react";
import { Skills, type skill } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { count, sentence } from "../ui/format";
import { Problem } from "../ui/Status";
import { Switch } from "../ui/Switch";
import { useAction } from "../ui/useAction";

/** Two skills may share a name, but not a folder. */
export const keyOf = (s: skill.Skill) => s.dir ?? s.name;

function facts({ category, usage: { uses, byAgent, stale, pinned } }: skill.Skill) {
  const marks = [
    category,
    byAgent && "made by Hermes",
    uses && `used ${count(uses, "time")}`,
    stale && "stale",
    pinned && "pinned",
  ];
  return marks.filter(Boolean).join(" · ");
}

export function SkillRow({ dir, skill, onOpen }: { dir: string; skill: skill.Skill; onOpen(): void }) {
  const { error, run } = useAction();
  const { name, description, problem, hidden, off, origin, usage } = skill;
  const key = keyOf(skill);
  // The rest of the reason is advice on commands, whose controls are right here.
  const reason = !off && hidden?.split("; ")[0];
  return (
    <li className="py-2 pr-3 pl-3.5">
      <div className="flex items-center gap-1">
        <button type="button" title={skill.dir} className="min-w-0 flex-1 rounded text-left" onClick={onOpen}>
          <span className="block truncate">
            <span className={clsx("font-medium", hidden && "text-dim")}>{name}</span>
            <span className="ml-2 text-xs text-dim">{facts(skill)}</span>
          </span>
          <span className="block truncate text-dim">{reason ? `Not offered: ${reason}.` : description}</span>
        </button>
        {origin === "home" && (
          <>
            <IconButton
              icon={usage.pinned ? PinOff : Pin}
              label={`${usage.pinned ? "Unpin" : "Pin"} ${name}`}
              onClick={() => run(() => Skills.Pin(dir, key, !usage.pinned))}
            />
            <IconButton icon={Archive} label={`Archive ${name}`} onClick={() => run(() => Skills.Remove(dir, key))} />
          </>
        )}
        {problem || reason ? (
          <span className="w-8 shrink-0" />
        ) : (
          <Switch
            aria-label={`Use ${name}`}
            checked={!off}
            onCheckedChange={(on) => run(() => Skills.Enable(dir, key, on))}
          />
        )}
      </div>
      {problem && <p className="text-bad wrap-anywhere">{sentence(`Broken: ${problem}`)}</p>}
      <Problem>{error}</Problem>
    </li>
  );
}

export function ArchivedRow({ skill }: { skill: skill.Skill }) {
  const { error, run } = useAction();
  return (
    <li className="py-1.5 pr-1.5 pl-3.5">
      <div className="flex items-center gap-2">
        <span className="font-medium whitespace-nowrap">{skill.name}</span>
        <span className="min-w-0 flex-1 truncate text-dim">{skill.description}</span>
        <Button aria-label={`Restore ${skill.name}`} onClick={() => run(() => Skills.Restore(keyOf(skill)))}>
          Restore
        </Button>
      </div>
      <Problem>{error}</Problem>
    </li>
  );
}
