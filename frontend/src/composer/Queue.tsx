import { CornerDownRight, Pencil, SendHorizontal, X } from "lucide-react";
import { useEffect } from "react";
import { Agent, type chat } from "../backend";
import { currentId, useChat, useCurrent } from "../conversation/current";
import { useKept } from "../conversation/kept";
import { attempt, showNote } from "../conversation/note";
import { Button, IconButton } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { restoreDraft } from "./drafts";
import { focusComposer } from "./focus";

/** The messages that wait for the turn, which can be reworded, sent at once or dropped. */
export function Queue() {
  const queue = useChat((s) => s.activity.queue);
  const loaded = useCurrent((s) => s.state !== undefined);
  const [edit, setEdit] = useKept<{ id: string; text: string; was: string } | false>("queued", false);

  const overtaken = loaded && edit && !queue?.some(({ id }) => id === edit.id) && edit;
  useEffect(() => {
    if (!overtaken) return;
    setEdit(false);
    if (overtaken.text === overtaken.was) return;
    restoreDraft(currentId(), { text: overtaken.text, attachments: [] });
    showNote({ text: "That message was sent while you edited it. Your new wording is in the composer." });
    if (document.activeElement === document.body) focusComposer();
  });

  function finish() {
    setEdit(false);
    focusComposer();
  }
  const save = async () => edit && (await attempt(Agent.Reword(currentId(), edit.id, edit.text))) && finish();

  if (!queue?.length) return null;
  return (
    <ul aria-label="Queued messages">
      {queue.map((queued) =>
        edit && edit.id === queued.id ? (
          <li key={queued.id} className="flex items-end gap-2 p-2 pl-3">
            <TextArea
              autoFocus
              aria-label="Edit the queued message"
              className="self-center"
              value={edit.text}
              onChange={(event) => setEdit({ ...edit, text: event.target.value })}
              onFocus={({ target }) => target.setSelectionRange(edit.text.length, edit.text.length)}
              onEnter={save}
              onEscape={finish}
            />
            <Button onClick={finish}>Cancel</Button>
            <Button onClick={save}>Save</Button>
          </li>
        ) : (
          <Waiting key={queued.id} queued={queued} onEdit={() => setEdit({ ...queued, was: queued.text })} />
        ),
      )}
    </ul>
  );
}

function Waiting({ queued: { id, text, steer }, onEdit }: { queued: chat.Queued; onEdit(): void }) {
  return (
    <li className="flex h-8 items-center gap-1 pr-1 pl-3">
      <CornerDownRight className="mr-1 text-dim" />
      <span className="flex-1 truncate">{text.slice(0, 300) || "An image"}</span>
      <span className="text-xs text-dim">{steer ? "after this step" : "after this turn"}</span>
      <IconButton icon={Pencil} label="Edit" onClick={onEdit} />
      <IconButton icon={SendHorizontal} label="Send now" onClick={() => attempt(Agent.Promote(currentId(), id))} />
      <IconButton icon={X} label="Remove from the queue" onClick={() => attempt(Agent.Unqueue(currentId(), id))} />
    </li>
  );
}
