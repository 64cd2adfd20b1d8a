import clsx from "clsx";
import { History, Pencil } from "lucide-react";
import { memo, useState } from "react";
import { Agent, type chat } from "../backend";
import { focusComposer } from "../composer/focus";
import { currentId, useChat } from "../conversation/current";
import { useFold, useKept } from "../conversation/kept";
import { askToRewind } from "../rewind/rewind";
import { Button, CopyButton, IconButton } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { Picture } from "../ui/Picture";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

/** A message from the user. */
export const Prompt = memo(({ message }: { message: chat.Message }) => {
  const { id, text, images, kind } = message;
  const idle = useChat((s) => s.activity.status === "idle");
  const [edit, setEdit] = useKept<string | false>(`edit ${id}`, false);
  const [asked, setAsked] = useState(false); // an editor that only scrolls back into view must not take the focus
  const [whole, toggle] = useFold(`prompt ${id}`);
  const start = text.slice(0, 1500).split("\n", 14).join("\n");

  function stopEditing() {
    setEdit(false);
    focusComposer();
  }

  function startEditing() {
    setEdit(text);
    setAsked(true);
  }

  if (edit !== false) return <Editor id={id} text={edit} focus={asked} onChange={setEdit} onClose={stopEditing} />;
  return (
    <article aria-label="You" className="group flex items-end justify-end gap-1">
      <div className="mb-1.5 flex opacity-0 group-hover:opacity-100 focus-within:opacity-100">
        <CopyButton text={text} label="Copy the message" />
        {idle && !kind && <IconButton icon={Pencil} label="Edit and resend" onClick={startEditing} />}
        {idle && <IconButton icon={History} label="Rewind to here" onClick={() => askToRewind(message)} />}
      </div>
      <div className="max-w-[82%] rounded-2xl bg-selected px-3.5 py-2 text-base">
        {kind === "steer" && <p className="text-xs text-dim">Sent while Hermes worked</p>}
        {message.spoken && <p className="text-xs text-dim">Spoken</p>}
        {images && (
          <div className={clsx("flex flex-wrap gap-1.5", text && "mb-1.5")}>
            {images.map((image, i) => (
              <Picture
                // biome-ignore lint/suspicious/noArrayIndexKey: a message's images never change
                key={i}
                image={image}
                alt={`Attached image ${i + 1}`}
                className="h-28 max-w-full rounded-lg object-contain"
              />
            ))}
          </div>
        )}
        <p className="whitespace-pre-wrap wrap-anywhere">{whole ? text : start}</p>
        {start !== text && (
          <Button look="quiet" aria-expanded={whole} className="-ml-1.5 text-xs" onClick={toggle}>
            {whole ? "Show less" : "Show all"}
          </Button>
        )}
      </div>
    </article>
  );
});

interface EditorProps {
  id: number;
  text: string;
  focus: boolean;
  onChange(text: string): void;
  onClose(): void;
}

function Editor({ id, text, focus, onChange, onClose }: EditorProps) {
  const { error, run } = useAction();
  const resend = () => text.trim() && run(() => Agent.Resend(currentId(), id, text).then(onClose));
  return (
    <div className="space-y-2 rounded-2xl border border-dim/60 bg-card p-3">
      <TextArea
        aria-label="Edit the message"
        autoFocus={focus}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onEnter={resend}
        onEscape={onClose}
      />
      <Problem>{error}</Problem>
      <div className="flex items-center gap-2">
        <p className="flex-1 text-xs text-dim">What followed this message is dropped. Changed files stay changed.</p>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" disabled={!text.trim()} onClick={resend}>
          Resend
        </Button>
      </div>
    </div>
  );
}
