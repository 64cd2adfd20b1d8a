import { lazy, type ReactNode, Suspense } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { useFollowPreview, usePane } from "../preview/pane";

const Pane = lazy(() => import("../preview/Pane"));

/** The open chat, with its preview beside it when that is open. */
export function Split({ children }: { children: ReactNode }) {
  const paneOpen = usePane((s) => s.open);
  useFollowPreview();
  return (
    <Group>
      <Panel id="chat" minSize={300}>
        <main className="@container flex h-full flex-col">{children}</main>
      </Panel>
      {paneOpen && (
        <>
          <Separator aria-label="Width of the preview" className="w-px bg-line" />
          <Panel id="preview" minSize={280} defaultSize="52%">
            <Suspense>
              <Pane />
            </Suspense>
          </Panel>
        </>
      )}
    </Group>
  );
}
