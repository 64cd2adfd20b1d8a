import { Pencil, Plus, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { type chat, Memory, type memory } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { sentence } from "../ui/format";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

export const titles: Record<string, string> = { user: "About you", memory: "Notes" };

/** One file's entries, which can be added to, reworded and removed. */
export function Entries({ page, matches }: { page: memory.Page; matches(text: string): boolean }) {
  const [edit, setEdit] = useState<chat.Edit>();
  const { error, run } = useAction();
  const add = useRef<HTMLButtonElement>(null);
  const title = titles[page.target];

  function close() {
    setEdit(undefined);
    add.current?.focus({ preventScroll: true });
  }
  const save = (change?: chat.Edit) => change && run(() => Memory.Edit(page.target, change).then(close));

  const editor = edit && (
    <li key="editor" className="flex items-end gap-2 p-2 pl-3.5">
      <TextArea
        autoFocus
        aria-label="The entry"
        className="self-center text-sm!"
        value={edit.new ?? ""}
        onChange={(event) => setEdit({ ...edit, new: event.target.value })}
        onEnter={() => save(edit)}
        onEscape={close}
      />
      <Button onClick={close}>Cancel</Button>
      <Button onClick={() => save(edit)}>Save</Button>
    </li>
  );
  const shown = page.entries.filter((entry) => entry === edit?.old || matches(entry));
  return (
    <section aria-label={title}>
      <header className="mb-1 flex items-center gap-2 pl-1 text-xs text-dim">
        <h2 title={page.path} className="font-semibold">
          {title}
        </h2>
        <span className="mr-auto">
          {page.enabled ? `${page.used} of ${page.limit} characters` : "Turned off in the settings"}
        </span>
        <Button ref={add} look="quiet" aria-label={`Add to ${title}`} onClick={() => setEdit({})}>
          <Plus className="size-3.5" /> Add
        </Button>
      </header>
      <ul className="mb-1 divide-y rounded-xl border bg-card">
        {shown.map((entry) =>
          entry === edit?.old ? (
            editor
          ) : (
            <li key={entry} className="flex items-start py-1.5 pr-1.5 pl-3.5">
              <p className="flex-1 py-0.75 whitespace-pre-wrap wrap-anywhere">{entry}</p>
              <IconButton icon={Pencil} label="Reword" onClick={() => setEdit({ old: entry, new: entry })} />
              <IconButton icon={Trash2} label="Forget" onClick={() => save({ old: entry })} />
            </li>
          ),
        )}
        {!shown.includes(edit?.old ?? "") && editor}
        {shown.length === 0 && !edit && (
          <li className="px-3.5 py-2.5 text-dim">
            {page.entries.length > 0 ? "Nothing matches." : "Nothing yet. Ask Hermes to remember something, or add it."}
          </li>
        )}
      </ul>
      <Problem>{error ?? (page.problem && sentence(page.problem))}</Problem>
    </section>
  );
}
