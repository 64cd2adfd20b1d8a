import { create } from "zustand";
import type { command } from "../backend";
import { sentence } from "../ui/format";

/** What a command answered, or why an action failed. It is shown above the composer and never stored. */
export const useNote = create<Pick<command.Result, "text" | "rows" | "diff" | "context"> & { error?: string }>(
  () => ({}),
);

export const showNote = (note: ReturnType<typeof useNote.getState>) => useNote.setState(note, true);

export const clearNote = () => showNote({});

/** Waits for an action, shows its failure if it has one, and reports whether it worked. */
export async function attempt(action: Promise<unknown>): Promise<boolean> {
  try {
    await action;
    return true;
  } catch (error) {
    showNote({ error: sentence(error) });
    return false;
  }
}
