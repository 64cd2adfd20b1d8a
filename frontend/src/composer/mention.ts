import { relativeTo } from "../ui/format";

/** Finds a half-typed @name or @"name with spaces that ends at the caret. An e-mail address is none. */
export function mentionAt(text: string, caret: number) {
  const from = Math.max(0, caret - 300);
  const match = /(^|[^\w@`./+-])@(?:"([^"\n]*)|([^\s"@`]*))$/.exec(text.slice(from, caret));
  return match ? { start: from + match.index + (match[1]?.length ?? 0), query: match[2] ?? match[3] ?? "" } : undefined;
}

/** Writes a mention as the engine reads it (backend/mention), in quotes unless its end is plain without them. */
export function mentionOf(path: string, dir: string, folder = false) {
  const relative = path === dir ? "." : relativeTo(dir, path).replace(/^~/, "./~");
  const name = relative + (folder ? "/" : "");
  return `@${/[\s"@`\p{Cc}]/u.test(name) ? JSON.stringify(name) : name}`;
}
