import { lazy, Suspense } from "react";
import { create } from "zustand";

const overlays = {
  palette: lazy(() => import("../palette/Palette")),
  shortcuts: lazy(() => import("../palette/Shortcuts")),
  project: lazy(() => import("../projects/ProjectDialog")),
  machine: lazy(() => import("../status/MachineDialog")),
  profile: lazy(() => import("../status/ProfileDialog")),
  rewind: lazy(() => import("../rewind/RewindDialog")),
};

type Name = keyof typeof overlays;

const useOverlay = create<Name | "">(() => "");

export const toggleOverlay = (name: Name) => useOverlay.setState((open) => (open === name ? "" : name));

export const closeOverlay = () => useOverlay.setState("");

/** The one dialog of the window as a whole that is open. */
export function Overlay() {
  const name = useOverlay();
  const Open = name && overlays[name];
  return <Suspense>{Open && <Open />}</Suspense>;
}
