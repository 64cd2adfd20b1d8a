import { type KeyboardEvent, useEffect, useState } from "react";
import { useSettings } from "../app/settings";
import { Agent, type command } from "../backend";
import { useChat } from "../conversation/current";
import { useOptions } from "../ui/useOptions";
import { completions } from "./slash";

interface Target {
  /** The text to complete, or "" to offer nothing. */
  text: string;
  fill(text: string): void;
  send(text: string): void;
}

/** Places a list of suggestions above the composer. */
export const above = "sheet absolute inset-x-0 bottom-full mb-2 max-h-[min(20rem,50vh)] overflow-y-auto p-1";

/** Skills come and go, so theirs are fetched each time that they are wanted. */
function useCommands(wanted: boolean) {
  const dir = useChat((s) => s.chat.dir);
  const [skills, setSkills] = useState<command.Command[]>([]);
  useEffect(() => {
    if (wanted) Agent.SkillCommands(dir ?? "").then(setSkills, () => {}); // the others are still of use
  }, [wanted, dir]);
  return [...useSettings((s) => s.commands), ...skills];
}

/** Offers slash commands above a text area, which keeps the focus. */
export function useCompletion({ text, fill, send }: Target) {
  const [closedAt, setClosedAt] = useState<string>();
  if (closedAt !== undefined && closedAt !== text) setClosedAt(undefined);
  const commands = useCommands(text.startsWith("/"));
  const complete = (c: command.Command) => fill(`/${c.name} `);
  const options = useOptions({
    label: "Commands",
    items: completions(closedAt === text ? "" : text, commands),
    query: text,
    className: above,
    complete,
    choose: (c) => (c.args?.startsWith("<") ? complete(c) : send(`/${c.name}`)),
    render: (c) => (
      <>
        <code className="min-w-24 shrink-0 text-xs">/{c.name}</code>
        <span className="max-w-3/4 shrink-0 truncate">{c.summary}</span>
        <code className="ml-auto truncate text-xs text-dim">{c.args}</code>
      </>
    ),
  });

  function onKeyDown(event: KeyboardEvent) {
    if (!options.list || event.key !== "Escape") return options.onKeyDown(event);
    event.preventDefault();
    setClosedAt(text);
  }

  return { ...options, onKeyDown };
}
