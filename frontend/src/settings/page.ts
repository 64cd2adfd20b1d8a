// The settings as the files have them, and the saving of changes.
import { useEffect, useState } from "react";
import { create } from "zustand";
import { useSettings } from "../app/settings";
import { type bridge, Settings } from "../backend";
import { sentence } from "../ui/format";

export const usePage = create<{ page?: bridge.SettingsPage; error?: string }>(() => ({}));

let last: Promise<unknown> = Promise.resolve();

/** Calls run side by side in the engine, so each save or load waits for the one before it. */
function inTurn(work: () => Promise<void>) {
  const done = last.then(work);
  last = done.catch(() => {});
  return done;
}

const load = () =>
  Settings.Page().then(
    (page) => usePage.setState({ page }, true),
    (error) => usePage.setState({ error: sentence(error) }),
  );

export const reload = () => inTurn(load);

/** Makes a change, and resolves once the page shows it. */
export const save = (change: () => Promise<unknown>) => inTurn(() => change().then(load));

/** Loads the page, and again whenever a settings file changes. */
export function useFollowPage() {
  useEffect(() => {
    void reload();
    return useSettings.subscribe(reload);
  }, []);
}

/** Saves a control's value. It shows the new one meanwhile, so that a quick second change builds on the first. */
export function useSaved<T>(saved: T, change: (value: T) => Promise<unknown>) {
  const [pending, setPending] = useState<{ value: T }>();
  const [error, setError] = useState<string>();
  async function set(value: T): Promise<boolean> {
    const mine = { value };
    setPending(mine);
    setError(undefined);
    try {
      await save(() => change(value));
      return true;
    } catch (error) {
      setError(sentence(error));
      return false;
    } finally {
      setPending((latest) => (latest === mine ? undefined : latest));
    }
  }
  return { value: pending ? pending.value : saved, set, error, forgetError: () => setError(undefined) };
}
