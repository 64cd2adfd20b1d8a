import type { command } from "../backend";

/** The commands that a half-typed /name could be, the one that the engine would pick first. */
export function completions(text: string, commands: command.Command[]): command.Command[] {
  const typed = /^\/([\w-]*)$/.exec(text)?.[1]?.toLowerCase();
  if (typed === undefined) return [];
  const tests: ((c: command.Command) => boolean | undefined)[] = [
    (c) => c.name === typed || c.aliases?.includes(typed),
    (c) => c.name.startsWith(typed),
    (c) => c.aliases?.some((alias) => alias.startsWith(typed)),
  ];
  return [...new Set(tests.flatMap((test) => commands.filter(test)))];
}
