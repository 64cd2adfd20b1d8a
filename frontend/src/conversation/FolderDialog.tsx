import { useState } from "react";
import { create } from "zustand";
import { host } from "../backend";
import { focusComposer } from "../composer/focus";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { newChat, startChat, useCurrent } from "./current";
import { attempt } from "./note";

const useOpen = create(() => false);
const close = () => useOpen.setState(false);
const currentDir = () => useCurrent.getState().state?.chat.dir ?? "";

/** Asks for a folder and starts a chat there. */
export function chooseFolder() {
  if (!host.pickFolder) return useOpen.setState(true);
  void attempt(host.pickFolder(currentDir()).then((dir) => dir !== "" && newChat(dir)));
}

/** Stands in for the system's folder chooser in a browser. */
export const FolderDialog = () => useOpen() && <TypeFolder />;

function TypeFolder() {
  const [dir, setDir] = useState(currentDir);
  const { error, run } = useAction();
  const start = () => run(() => startChat(dir.trim()).then(close));
  return (
    <Dialog title="Open a folder" afterClose={focusComposer} onClose={close}>
      <Input
        aria-label="Folder"
        className="font-mono text-xs"
        value={dir}
        onChange={(e) => setDir(e.target.value)}
        onEnter={start}
      />
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" onClick={start}>
          Start a chat there
        </Button>
      </div>
    </Dialog>
  );
}
