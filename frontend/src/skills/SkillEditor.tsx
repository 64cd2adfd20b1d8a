import { type ReactNode, useEffect, useState } from "react";
import { Skills, type skill } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextArea } from "../ui/Field";
import { sentence } from "../ui/format";
import { Select } from "../ui/Select";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { keyOf } from "./SkillRow";

const main = "SKILL.md";

const outline = `---
name: my-skill
description: What it does. When to use it.
---

1. The first step.
`;

export function NewSkill({ dir, onClose }: { dir: string; onClose(): void }) {
  return (
    <Editor title="New skill" file={main} was={outline} onSave={(text) => Skills.Create(dir, text)} onClose={onClose} />
  );
}

export function EditSkill({ dir, skill, onClose }: { dir: string; skill: skill.Skill; onClose(): void }) {
  const key = keyOf(skill);
  const [files, setFiles] = useState([main]);
  const [shown, setShown] = useState<{ file: string; text?: string; error?: string }>({ file: main });
  const { file } = shown;

  useEffect(() => void Skills.Files(dir, key).then(setFiles, () => {}), [dir, key]); // reading gives the same error
  useEffect(() => {
    const show = (result: object) => setShown((now) => (now.file === file ? { file, ...result } : now));
    Skills.Read(dir, key, file).then(
      (text) => show({ text: text.replaceAll("\r\n", "\n") }),
      (error) => show({ error: sentence(error) }),
    );
  }, [dir, key, file]);

  return (
    <Editor
      title={skill.name}
      file={file}
      was={shown.text}
      problem={shown.error}
      hint={skill.dir ? "The journey keeps each change." : "Saving makes a copy of your own, which takes its place."}
      onSave={(text) => Skills.Save(dir, key, file, shown.text ?? "", text)}
      onClose={onClose}
    >
      {files.length > 1 && (
        <>
          <span id="skill-file" hidden>
            File
          </span>
          <Select
            aria-labelledby="skill-file"
            value={file}
            choices={files.map((value) => ({ value, label: value }))}
            onChange={(next) => next !== file && setShown({ file: next })}
          />
        </>
      )}
    </Editor>
  );
}

interface Props {
  title: string;
  file: string;
  /** Undefined until it has been read. */
  was?: string;
  problem?: string;
  hint?: string;
  onSave(text: string): Promise<void>;
  onClose(): void;
  /** Controls that would lose an edit, and so are off during one. */
  children?: ReactNode;
}

function Editor({ title, file, was, problem, hint, onSave, onClose, children }: Props) {
  const [draft, setDraft] = useState<string>();
  const { error, busy, run } = useAction();
  return (
    <Dialog wide title={title} onClose={() => draft === undefined && onClose()}>
      <TextArea
        aria-label={file}
        spellCheck={false}
        readOnly={was === undefined}
        className="max-h-[60vh]! min-h-56 rounded-lg border bg-page p-2.5 font-mono text-xs! [font-variant-ligatures:none]"
        value={draft ?? was ?? ""}
        onChange={({ target }) => setDraft(target.value === was ? undefined : target.value)}
      />
      <Problem>{error ?? problem}</Problem>
      <div className="flex items-center gap-2">
        <fieldset disabled={draft !== undefined} className="min-w-0 empty:hidden">
          {children}
        </fieldset>
        <p className="flex-1 text-xs text-dim">{hint}</p>
        <Button onClick={onClose}>{draft === undefined ? "Close" : "Discard"}</Button>
        <Button
          look="primary"
          disabled={draft === undefined || busy}
          onClick={() => run(() => onSave(draft ?? "").then(onClose))}
        >
          Save
        </Button>
      </div>
    </Dialog>
  );
}
