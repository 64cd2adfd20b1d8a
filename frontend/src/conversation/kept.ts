import { create } from "zustand";
import { currentId, useCurrent } from "./current";

const useAll = create<Record<string, unknown>>(() => ({}));

/** Like useState, but kept by name for the open chat, so that it outlives scrolling away and switching chats. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const key = useCurrent((s) => `${s.id} ${name}`);
  const kept = useAll((s) => s[key]) as T | undefined;
  return [kept ?? initial, (value) => useAll.setState({ [key]: value })];
}

/** Sets what useKept gives for a name. */
export const keep = (name: string, value: unknown) => useAll.setState({ [`${currentId()} ${name}`]: value });

/** Whether something is unfolded, and a function that flips it. */
export function useFold(name: string, initially = false): [boolean, () => void] {
  const [open, setOpen] = useKept(name, initially);
  return [open, () => setOpen(!open)];
}
