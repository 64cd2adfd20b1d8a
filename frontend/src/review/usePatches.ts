import { useCallback } from "react";
import { type diff, Review } from "../backend";
import { useLatest } from "./latest";
import { type Folds, keyOf, needsPatch, type Section } from "./rows";

/** Each new list has new objects for its files, so what is kept here lasts exactly as long as it is true. */
const fetched = new WeakMap<diff.File, diff.Patch>();

async function load(chat: string, sections: Section[], folds: Folds) {
  const byKey = new Map<string, diff.Patch>();
  for (const section of sections) {
    const missing = section.files.filter((file, i) => needsPatch(folds, keyOf(section, file), i) && !fetched.has(file));
    const patches = missing.length > 0 ? await Review.Patches(chat, section.area, missing) : [];
    for (const file of section.files) {
      const patch = patches[missing.indexOf(file)] ?? fetched.get(file);
      if (!patch) continue;
      fetched.set(file, patch);
      byKey.set(keyOf(section, file), patch);
    }
  }
  return byKey;
}

/** The diffs of the files that are open or may start so, by key. */
export const usePatches = (chat: string, sections: Section[], folds: Folds) =>
  useLatest(useCallback(() => load(chat, sections, folds), [chat, sections, folds]));
