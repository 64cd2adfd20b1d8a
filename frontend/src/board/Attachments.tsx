import { Download, Plus, X } from "lucide-react";
import { useRef } from "react";
import { Board, host, type kanban } from "../backend";
import { base64 } from "../composer/attach";
import { IconButton } from "../ui/Button";
import { bytes } from "../ui/format";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { Section } from "./Section";

// The engine checks it too. Knowing it here saves reading a file that would be refused.
const maxFile = 25 << 20;

export function Attachments({ id, files }: { id: string; files: kanban.Attachment[] }) {
  const picker = useRef<HTMLInputElement>(null);
  const { error, run } = useAction();
  async function upload(picked: File[]) {
    for (const file of picked) {
      if (file.size > maxFile) throw new Error(`${file.name} is over the limit of 25 MiB`);
      await Board.Attach(id, { name: file.name, data: await base64(file) });
    }
  }
  return (
    <Section
      title="Files"
      action={<IconButton icon={Plus} label="Attach files" onClick={() => picker.current?.click()} />}
    >
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          const picked = [...(target.files ?? [])];
          target.value = ""; // or the same file could not be picked again
          void run(() => upload(picked));
        }}
      />
      {files.map((file) => (
        <p key={file.id} className="flex items-center gap-2">
          <span className="truncate">{file.filename}</span>
          <span className="mr-auto text-xs whitespace-nowrap text-dim">{bytes(file.size)}</span>
          <IconButton
            icon={Download}
            label={`Save ${file.filename}`}
            onClick={() => run(async () => host.save(await Board.Attachment(id, file.id)))}
          />
          <IconButton icon={X} label={`Remove ${file.filename}`} onClick={() => run(() => Board.Detach(file.id))} />
        </p>
      ))}
      <Problem>{error}</Problem>
    </Section>
  );
}
