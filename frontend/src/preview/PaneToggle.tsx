import { PanelRight, SquareTerminal } from "lucide-react";
import { hidePane, showPane, togglePane, useSide, useTerminalShown } from "../app/layout";
import { IconButton } from "../ui/Button";
import { usePane } from "./pane";

export function PaneToggle({ previewOnly }: { previewOnly?: boolean }) {
  const side = useSide();
  const terminal = useTerminalShown();
  const driving = usePane((s) => !!s.state?.driver && s.state.tabs.length > 0);
  return (
    <span className="relative -mr-2 flex">
      {!previewOnly && (
        <IconButton
          icon={SquareTerminal}
          label={terminal ? "Hide the terminal" : "Show the terminal"}
          onClick={() => togglePane("terminal")}
        />
      )}
      <IconButton
        icon={PanelRight}
        label={side ? `Hide the ${side}` : "Show the preview"}
        onClick={() => (side ? hidePane(side) : showPane("preview"))}
      />
      {driving && !side && <span className="absolute top-0.5 right-0.5 size-1.5 rounded-full bg-accent" />}
    </span>
  );
}
