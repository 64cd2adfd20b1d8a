import { Activity, type ReactNode, useState } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { useFollowPreview } from "../preview/pane";
import { onDemand } from "../ui/onDemand";
import { type Pane, useSide, useTerminalShown } from "./layout";
import { prefer, preference } from "./preferences";
import { SideTabs } from "./SideTabs";

const Preview = onDemand(() => import("../preview/Pane"));
const Files = onDemand(() => import("../files/FilesPane"));
const Review = onDemand(() => import("../review/ReviewPane"));
const Terminal = onDemand(() => import("../terminal/TerminalPane"));

/** The open chat and the panes beside it. With previewOnly, the others are not offered. */
export function Workbench({ previewOnly, children }: { previewOnly?: boolean; children: ReactNode }) {
  const side = useSide();
  const terminal = useTerminalShown() && !previewOnly;
  useFollowPreview();
  return (
    <Group>
      <Panel id="chat" minSize={300}>
        <main data-pane="chat" className="@container flex h-full flex-col">
          {children}
        </main>
      </Panel>
      <Resizable name="side" label="Width of the panes" shown={side !== "" || terminal} minSize={280} size="52%">
        <Group orientation="vertical">
          <Kept shown={side !== ""}>
            <Panel id="tabs" minSize={160}>
              <div className="flex h-full flex-col">
                {!previewOnly && <SideTabs />}
                <Slot pane="preview" shown={side === "preview"} view={<Preview />} />
                <Slot pane="files" shown={side === "files"} view={<Files />} />
                <Slot pane="review" shown={side === "review"} view={<Review />} />
              </div>
            </Panel>
          </Kept>
          <Resizable
            name="terminal"
            label="Height of the terminal"
            shown={terminal}
            alone={side === ""}
            minSize={100}
            size="35%"
          >
            <Slot pane="terminal" shown view={<Terminal />} />
          </Resizable>
        </Group>
      </Resizable>
    </Group>
  );
}

/** Loads nothing until first shown. Hidden again, it keeps its state but runs no effects. */
function Kept({ shown, children }: { shown: boolean; children: ReactNode }) {
  const [wanted, setWanted] = useState(shown);
  if (shown && !wanted) setWanted(true);
  return wanted && <Activity mode={shown ? "visible" : "hidden"}>{children}</Activity>;
}

function Slot({ pane, shown, view }: { pane: Pane; shown: boolean; view: ReactNode }) {
  return (
    <Kept shown={shown}>
      <div data-pane={pane} data-tour={pane} data-own-keys className="@container h-full min-h-0 flex-1">
        {view}
      </div>
    </Kept>
  );
}

interface ResizableProps {
  name: string;
  label: string;
  shown: boolean;
  /** It has no neighbour, so its size is not the user's choice. */
  alone?: boolean;
  /** It comes before its neighbour. */
  first?: boolean;
  minSize: number;
  maxSize?: number;
  /** Its size until the user changes that. */
  size: string | number;
  children: ReactNode;
}

/** A panel with its handle, which remembers the size that it was given. */
export function Resizable({ name, label, shown, alone, first, size, children, ...limits }: ResizableProps) {
  const key = `size ${name}`;
  const handle = !alone && (
    <Separator
      aria-label={label}
      className="bg-line aria-[orientation=horizontal]:h-px aria-[orientation=vertical]:w-px"
    />
  );
  return (
    <Kept shown={shown}>
      {!first && handle}
      <Panel
        id={name}
        {...limits}
        defaultSize={alone ? undefined : preference(key, size)}
        onResize={({ asPercentage, inPixels }) => {
          const dragged = document.activeElement?.getAttribute("aria-label") === label;
          if (dragged) prefer(key, typeof size === "number" ? inPixels : `${asPercentage}%`);
        }}
      >
        {children}
      </Panel>
      {first && handle}
    </Kept>
  );
}
