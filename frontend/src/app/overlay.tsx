import { create } from "zustand";
import { onDemand } from "../ui/onDemand";

const overlays = {
  palette: onDemand(() => import("../palette/Palette")),
  shortcuts: onDemand(() => import("../palette/Shortcuts")),
  project: onDemand(() => import("../projects/ProjectDialog")),
  machine: onDemand(() => import("../status/MachineDialog")),
  profile: onDemand(() => import("../status/ProfileDialog")),
  rewind: onDemand(() => import("../rewind/RewindDialog")),
};

type Name = keyof typeof overlays;

const useOverlay = create<Name | "">(() => "");

export const toggleOverlay = (name: Name) => useOverlay.setState((open) => (open === name ? "" : name));

export const closeOverlay = () => useOverlay.setState("");

/** The one dialog of the window as a whole that is open. */
export function Overlay() {
  const name = useOverlay();
  const Open = name && overlays[name];
  return Open && <Open />;
}

export const preloadPalette = overlays.palette.preload;
