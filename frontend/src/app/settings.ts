import { create } from "zustand";
import { Agent, type bridge, type command, onChanged, Settings } from "../backend";
import { loadPreferences } from "./preferences";

export const useSettings = create<{ info?: bridge.Info; commands: command.Command[] }>(() => ({ commands: [] }));

export async function loadSettings() {
  const [info, commands] = await Promise.all([Settings.Info(), Agent.Commands(), loadPreferences()]);
  useSettings.setState({ info, commands });
}

export const followSettings = () => onChanged("settings", loadSettings);

export const useHome = () => useSettings((s) => s.info?.userHome ?? "");
