import { ArrowUp, File as FileIcon, Paperclip, Square, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { useSettings } from "../app/settings";
import { Agent, host } from "../backend";
import { useChat } from "../conversation/current";
import { attempt, clearNote, useNote } from "../conversation/note";
import { IconButton } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { Picture } from "../ui/Picture";
import { DictateButton } from "../voice/controls";
import { attach, paste } from "./attach";
import { type Attachment, draftOf, editDraft, emptyDraft, useDrafts } from "./drafts";
import { focusComposer, useComposerFocus } from "./focus";
import { EffortPicker, ModelPicker } from "./Pickers";
import { sendDraft } from "./submit";
import { useCompletion } from "./useCompletion";
import { useHistory } from "./useHistory";
import { useMentions } from "./useMentions";

const whileBusy = { interrupt: "Interrupt Hermes", queue: "Queue a message", steer: "Steer Hermes" };

export function Composer({ id }: { id: string }) {
  const { text, attachments } = useDrafts((s) => s[id] ?? emptyDraft);
  const busy = useChat((s) => s.activity.status !== "idle");
  const busyMode = useSettings((s) => s.info?.busyMode ?? "interrupt");
  const field = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);

  const fill = (text: string) => editDraft(id, { text });
  const history = useHistory(text, fill);
  const completion = useCompletion({
    text: history.recalled ? "" : text,
    fill,
    send: (command) => sendDraft(id, command),
  });
  const mentions = useMentions({ text: history.recalled ? "" : text, field, send: () => sendDraft(id) });
  const blank = !text.trim() && attachments.length === 0;
  const stop = () => attempt(Agent.Stop(id));

  useComposerFocus(field, onEscape);
  useEffect(() => {
    // Typing goes on at the end of a draft that was kept.
    const { length } = draftOf(id).text;
    field.current?.setSelectionRange(length, length);
  }, [id]);
  useEffect(() => host.onDrop((files) => attach(id, files)), [id]);

  function onEscape() {
    if (Object.values(useNote.getState()).some(Boolean)) clearNote();
    else if (busy) void stop();
  }

  return (
    <div data-tour="composer" className="relative rounded-2xl border bg-card p-2 focus-within:border-dim/60">
      {completion.list}
      {mentions.list}
      <Attachments attachments={attachments} onChange={(attachments) => editDraft(id, { attachments })} />
      <TextArea
        ref={field}
        autoFocus
        data-autofocus
        aria-label="Message"
        aria-autocomplete="list"
        {...completion.aria}
        {...mentions.aria}
        placeholder={`${busy ? whileBusy[busyMode] : "Ask Hermes"}, or type / for commands and @ for files`}
        className="px-1.5 py-1"
        value={text}
        onChange={(event) => {
          fill(event.target.value);
          mentions.track(event);
        }}
        onSelect={mentions.track}
        onBlur={mentions.track}
        onKeyDown={(event) => {
          completion.onKeyDown(event);
          mentions.onKeyDown(event);
          history.onKeyDown(event);
        }}
        onEnter={blank ? undefined : () => sendDraft(id)}
        onEscape={onEscape}
        onPaste={(event) => paste(id, event.nativeEvent)}
      />
      <div className="@container mt-1 flex items-center gap-0.5 text-xs">
        <IconButton icon={Paperclip} label="Attach files" onClick={() => chooser.current?.click()} />
        <input
          ref={chooser}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            void attach(id, [...(target.files ?? [])]);
            target.value = "";
            focusComposer();
          }}
        />
        <ModelPicker />
        <EffortPicker />
        <span className="flex-1" />
        <DictateButton />
        <button
          type="button"
          aria-label={busy && blank ? "Stop" : "Send"}
          title={busy && blank ? "Stop (Esc)" : "Send (Enter)"}
          disabled={!busy && blank}
          className="grid size-7.5 shrink-0 place-items-center rounded-full bg-accent text-page outline-offset-2 disabled:bg-selected disabled:text-dim"
          onClick={() => {
            void (blank ? stop() : sendDraft(id));
            focusComposer();
          }}
        >
          {busy && blank ? <Square className="size-3.5" /> : <ArrowUp />}
        </button>
      </div>
    </div>
  );
}

function Attachments({ attachments, onChange }: { attachments: Attachment[]; onChange(to: Attachment[]): void }) {
  if (attachments.length === 0) return null;
  return (
    <ul aria-label="Attachments" className="mb-1 flex max-h-28 flex-wrap gap-1.5 overflow-y-auto">
      {attachments.map((a) => (
        <li key={a.key} className="flex h-9 max-w-56 items-center gap-1.5 rounded-lg border px-1 text-xs">
          {"image" in a ? (
            <Picture image={a.image} alt="" className="size-7 rounded object-cover" />
          ) : (
            <FileIcon className="ml-1 text-dim" />
          )}
          <span className="truncate">{a.name}</span>
          <IconButton
            icon={X}
            label={`Remove ${a.name}`}
            onClick={() => onChange(attachments.filter((other) => other !== a))}
          />
        </li>
      ))}
    </ul>
  );
}
