import type { diff } from "../backend";
import { type DiffLine, parseDiff } from "../tools/diff";

/** Does something to a file, or to the hunk with the given id unless that is empty. */
export type Change = (file: diff.File, hunk: string) => Promise<unknown>;

/** A list of changed files, and what can be done with them. */
export interface Section {
  area: "turn" | "chat" | "staged" | "unstaged";
  title: string;
  files: diff.File[];
  move?: { verb: "Stage" | "Unstage" | "Mark as resolved"; one: Change; all?(): Promise<unknown> };
  revert?: Change;
}

/** A file, or one hunk of it. */
export interface Part {
  section: Section;
  file: diff.File;
  hunk?: diff.Hunk;
}

export type Row = { key: string } & (
  | { is: "section"; section: Section }
  | ({ is: "file"; open: boolean; patch?: diff.Patch } & Part)
  | ({ is: "hunk"; from: number; separable: boolean } & Required<Part>)
  | { is: "line"; file: diff.File; line: DiffLine; first: boolean; digits: number }
  | { is: "note"; text: string }
);

/** The files that the user has opened or closed, by key. */
export type Folds = Record<string, boolean>;

export const keyOf = (section: Section, file: diff.File) => `${section.area} ${file.path}`;

/** How many of a section's files start open, and the most changed lines with which one does. */
const startOpen = { files: 20, lines: 500 };

export const needsPatch = (folds: Folds, key: string, index: number) => folds[key] || index < startOpen.files;

/** Lays sections out as one flat list, so that only the lines in view are drawn. */
export function toRows(sections: Section[], patches: Map<string, diff.Patch> | undefined, folds: Folds): Row[] {
  const rows: Row[] = [];
  for (const section of sections) {
    if (section.files.length > 0) rows.push({ is: "section", key: section.title, section });
    for (const [index, file] of section.files.entries()) {
      const key = keyOf(section, file);
      const patch = patches?.get(key);
      const open = folds[key] ?? (index < startOpen.files && !!patch && patch.added + patch.removed <= startOpen.lines);
      rows.push({ is: "file", key: `file ${key}`, section, file, patch, open });
      if (open) addPatch(rows, key, { section, file }, patch ?? { added: 0, removed: 0, note: "Reading the diff…" });
    }
  }
  return rows;
}

function addPatch(rows: Row[], key: string, part: Part, { hunks = [], note }: diff.Patch) {
  if (note) rows.push({ is: "note", key: `note ${key}`, text: note });
  const parsed = hunks.map((hunk) => ({ hunk, lines: parseDiff(hunk.text) }));
  const digits = String(parsed.at(-1)?.lines.reduce((most, { number }) => Math.max(most, number), 0)).length;
  const separable = !!part.section.move?.all && part.file.status === "modified";
  for (const { hunk, lines } of parsed) {
    const id = `${hunk.id} ${key}`;
    if (hunks.length > 1) rows.push({ is: "hunk", key: id, ...part, hunk, from: lines[0]?.number ?? 1, separable });
    for (const [i, line] of lines.entries()) {
      rows.push({ is: "line", key: `${i} ${id}`, file: part.file, line, first: i === 0, digits });
    }
  }
}
