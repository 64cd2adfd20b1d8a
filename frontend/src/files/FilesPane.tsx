import clsx from "clsx";
import { FolderTree } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, IconButton } from "../ui/Button";
import { ClosableTab } from "../ui/ClosableTab";
import { Dialog } from "../ui/Dialog";
import { baseName } from "../ui/format";
import { Browser } from "./Browser";
import { bufferOf, close, open, save, useBuffers } from "./buffers";
import { Editor, FileView } from "./FileView";
import { focusOn, useFocus } from "./focus";
import { useTree } from "./useTree";

/** A wide pane has the tree beside the open file. A narrow one shows either. */
export default function FilesPane() {
  const active = useBuffers((s) => s.active);
  const tree = useTree(active);
  const browsing = useFocus((s) => s.part !== "file") || !active;
  // Keys that follow the opening of a file must find the editor there. A failure shows when it is needed.
  useEffect(() => void Editor.preload().catch(() => {}), []);
  return (
    <section aria-label="Files" className="flex h-full flex-col">
      {active && <OpenFiles browsing={browsing} />}
      <div className="flex min-h-0 flex-1">
        <div
          className={clsx(
            "min-w-0 flex-1 flex-col @xl:flex",
            browsing ? "flex" : "hidden",
            active && "@xl:max-w-52 @xl:border-r",
          )}
        >
          <Browser tree={tree} onEscape={() => focusOn(active ? "file" : "tree")} />
        </div>
        {active && (
          <div className={clsx("min-w-0 flex-1 flex-col @xl:flex", browsing ? "hidden" : "flex")}>
            <FileView key={active} path={active} />
          </div>
        )}
      </div>
    </section>
  );
}

function OpenFiles({ browsing }: { browsing: boolean }) {
  const { all, active } = useBuffers();
  const [closing, setClosing] = useState<string>();
  return (
    <div className="flex h-10.25 shrink-0 items-center gap-1 border-b px-2">
      <IconButton
        icon={FolderTree}
        label="Show the tree"
        aria-pressed={browsing}
        className="aria-pressed:bg-selected aria-pressed:text-ink @xl:hidden"
        onClick={() => focusOn(browsing ? "file" : "tree")}
      />
      <ul aria-label="Open files" className="flex min-w-0 gap-1 overflow-x-auto [scrollbar-width:none]">
        {all.map(({ path, draft }) => (
          <ClosableTab
            key={path}
            name={baseName(path)}
            hint={path}
            mark={
              draft && <span role="img" aria-label="Unsaved" className="size-1.75 shrink-0 rounded-full bg-accent" />
            }
            current={path === active}
            onSelect={() => open(path)}
            onClose={() => (draft ? setClosing(path) : close(path))}
          />
        ))}
      </ul>
      {closing && <ConfirmClose path={closing} done={() => setClosing(undefined)} />}
    </div>
  );
}

function ConfirmClose({ path, done }: { path: string; done(): void }) {
  function drop() {
    done();
    close(path);
  }
  async function saveFirst() {
    await save(path);
    done();
    if (bufferOf(path)?.draft)
      open(path); // where the reason is shown
    else close(path);
  }
  return (
    <Dialog
      title={`Save ${baseName(path)}?`}
      onClose={done}
      afterClose={() => focusOn(useBuffers.getState().active ? "file" : "tree")}
    >
      <p className="text-dim">It has edits that are not saved.</p>
      <div className="flex justify-end gap-2">
        <Button onClick={done}>Cancel</Button>
        <Button onClick={drop}>Discard</Button>
        <Button look="primary" onClick={saveFirst}>
          Save
        </Button>
      </div>
    </Dialog>
  );
}
