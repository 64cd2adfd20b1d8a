// What the window remembers between launches. The engine keeps it, so it belongs to the profile and not to a port.
import { create } from "zustand";
import { Window } from "../backend";

const useAll = create<Record<string, unknown>>(() => ({}));

const unsaved = new Set<string>();
let timer: number | undefined;
let saving: Promise<unknown> = Promise.resolve();
let loading: Promise<void> | undefined;

/** Loads once. After that this window's own values are the latest. */
export function loadPreferences() {
  if (loading) void savePreferences();
  loading ??= Window.Preferences().then((stored) => {
    useAll.setState(Object.fromEntries(Object.entries(stored).map(([key, json]) => [key, JSON.parse(json)])));
    takeOver();
    addEventListener("pagehide", handOver);
    addEventListener("blur", savePreferences);
    // A window that is closed by its keys gets neither of those.
    addEventListener("keydown", ({ key }) => ["Alt", "Meta", "Control"].includes(key) && savePreferences());
  });
  return loading.catch((error) => {
    loading = undefined;
    throw error;
  });
}

/** What a page sends as it goes may never arrive, so a reload also finds it here. */
function handOver() {
  sessionStorage.setItem(
    "unsaved",
    JSON.stringify([...unsaved].map((key) => ({ key, value: useAll.getState()[key] }))),
  );
  unsaved.forEach(saveOne);
}

function takeOver() {
  for (const { key, value } of JSON.parse(sessionStorage.getItem("unsaved") ?? "[]")) prefer(key, value);
  sessionStorage.removeItem("unsaved");
}

async function saveOne(key: string) {
  const value = useAll.getState()[key];
  try {
    await Window.Prefer(key, JSON.stringify(value) ?? "");
    if (useAll.getState()[key] === value) unsaved.delete(key);
  } catch {
    // It goes with the next save.
  }
}

/** Calls run side by side in the engine, so each save waits for the one before it. */
export function savePreferences() {
  timer = undefined;
  saving = saving.then(() => Promise.all([...unsaved].map(saveOne)));
  return saving;
}

export const preference = <T>(key: string, fallback: T) => (useAll.getState()[key] ?? fallback) as T;

/** The fallback must keep its identity between renders. */
export const usePreference = <T>(key: string, fallback: T) => useAll((all) => (all[key] ?? fallback) as T);

/** Remembers a value, or forgets it if it is undefined. */
export function prefer(key: string, value: unknown) {
  if (useAll.getState()[key] === value) return;
  useAll.setState({ [key]: value });
  unsaved.add(key);
  if (!timer) timer = setTimeout(savePreferences, 200);
}
