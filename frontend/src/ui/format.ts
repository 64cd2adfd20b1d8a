/** 24k, 1.2M. */
export const tokens = (n: number) => n.toLocaleString("en", { notation: "compact" }).replace("K", "k");

export const dollars = (n: number) => (n > 0 && n < 0.005 ? "<$0.01" : `$${n.toFixed(2)}`);

export const bytes = (n: number) =>
  n < 1e3 ? `${n} B` : n < 1e6 ? `${Math.round(n / 1e3)} kB` : `${(n / 1e6).toFixed(1)} MB`;

export const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;

export function duration(millis: number): string {
  const seconds = Math.round(millis / 1000);
  return seconds < 60 ? `${(millis / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** The time today, the weekday within a week, and otherwise the date. */
export function when(millis: number, now = new Date()): string {
  const date = new Date(millis);
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString([], { timeStyle: "short" });
  const recent = now.getTime() - millis < 6 * 24 * 3600_000;
  return date.toLocaleDateString([], recent ? { weekday: "short" } : { month: "short", day: "numeric" });
}

/** What follows dir in path, or undefined if path is not inside it. */
function inside(dir: string, path: string): string | undefined {
  return dir && path.startsWith(dir) && /^([/\\]|$)/.test(path.slice(dir.length)) ? path.slice(dir.length) : undefined;
}

export function withTilde(path: string, home: string): string {
  const rest = inside(home, path);
  return rest === undefined ? path : `~${rest}`;
}

export const relativeTo = (dir: string, path: string) => inside(dir, path)?.slice(1) || path;

export const baseName = (path: string) => path.split(/[/\\]/).findLast(Boolean) ?? path;

/** Go's errors start in lower case and end without a stop. Wails rejects with a bare string. */
export function sentence(error: unknown): string {
  const text = (error instanceof Error ? error.message : String(error)).trim();
  // A first word such as config.yaml is a name, and keeps its case.
  return text.replace(/^[a-z](?=[a-z]*( |:(?!\/)|$))/, (letter) => letter.toUpperCase());
}
