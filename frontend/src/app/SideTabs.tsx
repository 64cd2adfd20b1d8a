import { Folder, GitCompareArrows, Globe, X } from "lucide-react";
import { usePane } from "../preview/pane";
import { useChangeCount } from "../review/status";
import { IconButton } from "../ui/Button";
import { Tab } from "../ui/Tab";
import { hidePane, showPane, useSide } from "./layout";

/** Chooses the pane beside the chat. */
export function SideTabs() {
  const side = useSide();
  const changes = useChangeCount();
  const driving = usePane((s) => !!s.state?.driver && s.state.tabs.length > 0);
  return (
    <nav aria-label="Panes" data-tour="panes" className="flex h-10.25 shrink-0 items-center gap-1 border-b px-2">
      <Tab icon={Globe} current={side === "preview"} onClick={() => showPane("preview")}>
        Preview {driving && side !== "preview" && <span className="size-1.5 rounded-full bg-accent" />}
      </Tab>
      <Tab icon={Folder} current={side === "files"} onClick={() => showPane("files")}>
        Files
      </Tab>
      <Tab icon={GitCompareArrows} current={side === "review"} onClick={() => showPane("review")}>
        Review {changes > 0 && changes}
      </Tab>
      <IconButton icon={X} label="Close the pane" className="ml-auto" onClick={() => side && hidePane(side)} />
    </nav>
  );
}
