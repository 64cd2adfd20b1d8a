import type { diff } from "../backend";

const words = { modified: "", added: "new", untracked: "new", deleted: "deleted", renamed: "renamed", conflicted: "" };

/** A file's name, then its folder, which is what gives way when there is little room. */
export function FileName({ file, status = words[file.status] }: { file: diff.File; status?: string }) {
  // A name that is not Unicode comes in quotes, and its backslashes are escapes.
  const [, folder, name] = /^(?:(?!")(.*)[/\\])?(.+)$/s.exec(file.path) ?? [];
  return (
    <span title={file.from ? `${file.from} → ${file.path}` : file.path} className="flex min-w-0 items-baseline gap-1.5">
      <span className="truncate font-medium">{name}</span>{" "}
      {folder && <span className="flex-1 basis-0 truncate text-xs text-dim">{folder} </span>}
      {status && <span className="shrink-0 text-xs text-dim italic">{status}</span>}
    </span>
  );
}
