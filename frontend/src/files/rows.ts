import type { filetree } from "../backend";
import { baseName } from "../ui/format";

/** A line of the tree. */
export interface Row extends filetree.Entry {
  path: string;
  level: number;
  /** Its place among its siblings, from 1, and their number. */
  position: number;
  siblings: number;
  open?: boolean;
  /** Set for a line that only says something of the folder above it. */
  note?: boolean;
}

export type Listings = Record<string, filetree.Listing>;

/** The separator is that of the engine's system, which need not be the window's. */
function join(dir: string, name: string) {
  const separator = dir.startsWith("/") ? "/" : "\\";
  return dir.endsWith(separator) ? dir + name : dir + separator + name;
}

/**
 * Lays the tree out flat, and names the folders that are showing. Roots start open and other
 * folders closed; toggled has the exceptions. A single root has no row of its own.
 */
export function layOut(roots: string[], listings: Listings, toggled: Set<string>, showIgnored: boolean) {
  const rows: Row[] = [];
  const folders: string[] = [];

  function add(row: Row) {
    rows.push(row);
    if (row.open) addContents(row.path, row.level + 1, row.ignored);
  }

  function addContents(dir: string, level: number, ignored = false) {
    folders.push(dir);
    const listing = listings[dir];
    const entries = listing?.entries.filter((entry) => showIgnored || !entry.ignored) ?? [];
    const lack = !listing ? "Loading" : listing.entries.length > 0 ? "Only ignored files" : "Empty";
    const note = listing?.problem || (entries.length === 0 && lack);
    if (note) rows.push({ name: note, path: join(dir, "."), level, position: 1, siblings: 1, note: true });
    entries.forEach(({ name, folder, ignored: own }, i) => {
      const path = join(dir, name);
      const open = folder && toggled.has(path);
      add({ name, folder, ignored: ignored || own, path, level, position: i + 1, siblings: entries.length, open });
    });
  }

  roots.forEach((path, i) => {
    const open = !toggled.has(path);
    if (roots.length === 1) addContents(path, 1);
    else add({ name: baseName(path), folder: true, path, level: 1, position: i + 1, siblings: roots.length, open });
  });
  return { rows, folders };
}
