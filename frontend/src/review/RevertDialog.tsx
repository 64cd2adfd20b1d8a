import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { refresh } from "./news";
import type { Part } from "./rows";

function effect({ section, file, hunk }: Part) {
  if (section.area !== "unstaged") return "Hermes's changes to it are taken back, and yours are kept.";
  if (hunk) return "This part of its changes is discarded.";
  return file.status === "untracked" || file.status === "added"
    ? "It is new, so it is deleted."
    : "Its changes that are not staged are discarded, whoever made them.";
}

export function RevertDialog({ part, onClose, afterClose }: { part: Part; onClose(): void; afterClose(): void }) {
  const { busy, error, run } = useAction();
  const revert = () =>
    run(async () =>
      part.section
        .revert?.(part.file, part.hunk?.id ?? "")
        .finally(refresh)
        .then(onClose),
    );
  return (
    <Dialog title={part.hunk ? "Revert this part?" : "Revert this file?"} onClose={onClose} afterClose={afterClose}>
      <code className="text-xs wrap-anywhere">{part.file.path}</code>
      <p className="text-dim">{effect(part)} You can undo this.</p>
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="danger" aria-busy={busy} onClick={revert}>
          Revert
        </Button>
      </div>
    </Dialog>
  );
}
