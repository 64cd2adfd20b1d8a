import { File, Folder } from "lucide-react";
import type { filetree } from "../backend";

export const isFolder = (match: filetree.Match) => match.label.endsWith("/");

/** A file's name, and after it the folder that it is in. */
export function MatchRow({ match }: { match: filetree.Match }) {
  const Icon = isFolder(match) ? Folder : File;
  const parts = match.label.split("/").filter(Boolean);
  return (
    <>
      <Icon className="size-3.5 text-dim" />
      <span className="max-w-5/6 shrink-0 truncate">{parts.at(-1)}</span>{" "}
      <span className="truncate text-xs text-dim">{parts.slice(0, -1).join("/")}</span>
    </>
  );
}
