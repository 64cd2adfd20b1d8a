import { useState } from "react";
import { Button } from "../ui/Button";
import { Input } from "../ui/Field";
import type { ControlProps } from "./controls";

/** A key for .env. It can be typed and replaced, but is never shown. */
export function Secret({ field, page, set, described }: ControlProps) {
  const [draft, setDraft] = useState("");
  const { changed, inherited } = page.entries[field.key] ?? {};
  async function save() {
    if (draft.trim() && (await set({ text: draft }))) setDraft("");
  }
  return (
    <>
      {draft.trim() && (
        <Button aria-label={`Save ${field.label}`} onClick={save}>
          Save
        </Button>
      )}
      <Input
        type="password"
        className="w-56!"
        placeholder={changed ? "Saved in .env" : inherited ? "Set in the environment" : "Paste it here"}
        value={draft}
        onChange={(event) => setDraft(event.target.value)}
        onEnter={save}
        onEscape={draft ? () => setDraft("") : undefined}
        {...described}
      />
    </>
  );
}
