import clsx from "clsx";
import { Pencil } from "lucide-react";
import { memo, useState } from "react";
import { Agent, type chat } from "../backend";
import { focusComposer } from "../composer/focus";
import { currentId, useChat } from "../conversation/current";
import { Button, CopyButton, IconButton } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { Picture } from "../ui/Picture";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { useFold } from "./folds";

/** A message from the user. */
export const Prompt = memo(({ message }: { message: chat.Message }) => {
  const { id, text, images, kind } = message;
  const idle = useChat((s) => s.activity.status === "idle");
  const [editing, setEditing] = useState(false);
  const [whole, toggle] = useFold(`prompt ${id}`);
  const start = text.slice(0, 1500).split("\n", 14).join("\n");

  function stopEditing() {
    setEditing(false);
    focusComposer();
  }

  if (editing) return <Editor message={message} onClose={stopEditing} />;
  return (
    <article aria-label="You" className="group flex items-end justify-end gap-1">
      <div className="mb-1.5 flex opacity-0 group-hover:opacity-100 focus-within:opacity-100">
        <CopyButton text={text} label="Copy the message" />
        {idle && !kind && <IconButton icon={Pencil} label="Edit and resend" onClick={() => setEditing(true)} />}
      </div>
      <div className="max-w-[82%] rounded-2xl bg-selected px-3.5 py-2 text-base">
        {kind === "steer" && <p className="text-xs text-dim">Sent while Hermes worked</p>}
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

function Editor({ message, onClose }: { message: chat.Message; onClose(): void }) {
  const [text, setText] = useState(message.text);
  const { error, run } = useAction();
  const resend = () => text.trim() && run(() => Agent.Resend(currentId(), message.id, text).then(onClose));
  return (
    <div className="space-y-2 rounded-2xl border border-dim/60 bg-card p-3">
      <TextArea
        aria-label="Edit the message"
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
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
