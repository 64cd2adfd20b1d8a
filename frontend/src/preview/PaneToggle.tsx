import { PanelRight } from "lucide-react";
import { focusComposer } from "../composer/focus";
import { IconButton } from "../ui/Button";
import { useShortcut } from "../ui/keys";
import { setOpen, usePane } from "./pane";

export function PaneToggle() {
  const open = usePane((s) => s.open);
  const driving = usePane((s) => !!s.state?.driver && s.state.tabs.length > 0);
  function toggle() {
    setOpen(!open);
    if (open) focusComposer();
  }
  useShortcut("J", toggle);
  return (
    <span className="relative -mr-2 flex">
      <IconButton icon={PanelRight} label={open ? "Hide the preview" : "Show the preview"} onClick={toggle} />
      {driving && !open && <span className="absolute top-0.5 right-0.5 size-1.5 rounded-full bg-accent" />}
    </span>
  );
}
