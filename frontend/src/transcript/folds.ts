import { create } from "zustand";
import { useCurrent } from "../conversation/current";

/** Kept outside the rows, which exist only while they are in view. */
const useFolds = create<Record<string, boolean>>(() => ({}));

/** Whether something in the open chat is unfolded, and a function that flips it. */
export function useFold(name: string, initially = false): [boolean, () => void] {
  const key = useCurrent((s) => `${s.id} ${name}`);
  const open = useFolds((s) => s[key] ?? initially);
  return [open, () => useFolds.setState({ [key]: !open })];
}
