import { create } from "zustand";
import { prefer, preference, savePreferences } from "../app/preferences";
import type { chat } from "../backend";

/** A file that goes with a message: a picture that the model sees, or a path that it can read. */
export type Attachment = { key: string; name: string } & ({ image: chat.Image } | { path: string });

export interface Draft {
  text: string;
  attachments: Attachment[];
}

export const emptyDraft: Draft = { text: "", attachments: [] };

/** What has been typed and not yet sent, by chat. Only the composer listens, so typing redraws nothing else. */
export const useDrafts = create<Record<string, Draft>>(() => ({}));

export const draftOf = (id: string) => useDrafts.getState()[id] ?? preference(`draft ${id}`, emptyDraft);

/** Changes a draft, and remembers it for the next launch: all but its pictures, which are large. */
export function editDraft(id: string, change: Partial<Draft>) {
  const draft = { ...draftOf(id), ...change };
  useDrafts.setState({ [id]: draft });
  const attachments = draft.attachments.filter((a) => "path" in a);
  const kept = draft.text || attachments.length > 0 ? { text: draft.text, attachments } : undefined;
  prefer(`draft ${id}`, kept);
  if (!kept) void savePreferences(); // or what was sent just before the window closed would come back as a draft
}

/** Takes up the draft that an earlier launch left in a chat. */
export const loadDraft = (id: string) => useDrafts.setState({ [id]: draftOf(id) });

/** Puts a draft back, ahead of anything that was typed since. */
export function restoreDraft(id: string, { text, attachments }: Draft) {
  const now = draftOf(id);
  editDraft(id, {
    text: [text, now.text].filter(Boolean).join("\n"),
    attachments: [...attachments, ...now.attachments],
  });
}

export function moveDraft(from: string, to: string) {
  editDraft(to, draftOf(from));
  editDraft(from, emptyDraft);
}

let lastKey = Date.now(); // past those of remembered attachments

export const attachment = (name: string, content: { image: chat.Image } | { path: string }): Attachment => ({
  key: String(++lastKey),
  name,
  ...content,
});

export function toInput({ text, attachments }: Draft): chat.Input {
  const paths = attachments.flatMap((a) => ("path" in a ? [`Attached: ${a.path}`] : []));
  return {
    text: [text.trimEnd(), paths.join("\n")].filter(Boolean).join("\n\n"),
    images: attachments.flatMap((a) => ("image" in a ? [a.image] : [])),
  };
}

export const fromInput = ({ text, images = [] }: chat.Input): Draft => ({
  text,
  attachments: images.map((image) => attachment("Image", { image })),
});
