// The open files. They belong to no chat, and unsaved edits are remembered even across a restart.
import { create } from "zustand";
import { prefer, preference } from "../app/preferences";
import { type editor, Files } from "../backend";
import { sentence } from "../ui/format";
import { focusOn, useFocus } from "./focus";

export interface Buffer {
  path: string;
  /** The file as it was last seen. Undefined until it has been read. */
  disk?: editor.File;
  /** The edits that are not saved. */
  draft?: editor.Draft;
  /** Why it could not be read or saved. */
  error?: string;
}

interface Buffers {
  all: Buffer[];
  active?: string;
}

const draftKey = (path: string) => `unsaved ${path}`;

export const useBuffers = create<Buffers>(() => ({
  all: preference<string[]>("open files", []).map((path) => ({ path, draft: preference(draftKey(path), undefined) })),
  active: preference("active file", undefined),
}));

function arrange(all: Buffer[], active?: string) {
  useBuffers.setState({ all, active });
  prefer("active file", active);
  prefer(
    "open files",
    all.map(({ path }) => path),
  );
}

export const bufferOf = (path?: string) => useBuffers.getState().all.find((buffer) => buffer.path === path);

function change(path: string, to: Partial<Buffer>) {
  useBuffers.setState(({ all }) => ({ all: all.map((old) => (old.path === path ? { ...old, ...to } : old)) }));
  prefer(draftKey(path), bufferOf(path)?.draft);
}

/** What the editor should hold, or undefined if the file is not text. */
export const textOf = (buffer?: Buffer) => buffer?.draft?.text ?? (buffer?.disk?.format && buffer.disk.text);

/** Whether the file has changed under edits that are not saved. */
export const inConflict = ({ disk, draft }: Buffer) => !!disk && !!draft && draft.over !== disk.version;

/** How many files stay open. Beyond that the oldest with nothing unsaved makes room. */
const maxOpen = 12;

export function open(path: string, line?: number) {
  const { all } = useBuffers.getState();
  const spare = all.length >= maxOpen && all.find(({ draft }) => !draft);
  arrange(bufferOf(path) ? all : [...all.filter((other) => other !== spare), { path }], path);
  focusOn("file", line);
}

/** Closes a file, and drops any edits. */
export function close(path: string) {
  const { all, active } = useBuffers.getState();
  const at = all.findIndex((buffer) => buffer.path === path);
  const next = active === path ? (all[at + 1] ?? all[at - 1])?.path : active;
  discard(path);
  arrange(
    all.filter((buffer) => buffer.path !== path),
    next,
  );
  focusOn(next ? useFocus.getState().part : "tree");
}

export const discard = (path: string) => change(path, { draft: undefined, error: undefined });

export function edit(path: string, text: string) {
  const { disk, draft } = bufferOf(path) ?? {};
  if (disk?.format && disk.text === text) change(path, { draft: undefined });
  else if (draft) change(path, { draft: { ...draft, text } });
  else if (disk?.format) change(path, { draft: { text, format: disk.format, over: disk.version } });
}

let last: Promise<unknown> = Promise.resolve();

/** Calls run side by side in the engine, and a read that overtook a save would look like a conflict. */
function inOrder(path: string, task: () => Promise<void>) {
  last = last.then(task).catch((error) => change(path, { error: sentence(error) }));
  return last;
}

async function read(path: string) {
  const disk = await Files.Read(path);
  change(path, { disk, error: undefined });
  const draft = bufferOf(path)?.draft;
  if (draft) edit(path, draft.text); // the disk may now say the same
}

export const reread = (path: string) => inOrder(path, () => read(path));

/** Saves over the version that the edits began with, or over the given one. */
export const save = (path: string, over?: string) =>
  inOrder(path, async () => {
    const draft = bufferOf(path)?.draft;
    if (!draft) return;
    try {
      const version = await Files.Save(path, { ...draft, over: over ?? draft.over });
      const latest = textOf(bufferOf(path)) ?? draft.text;
      const typedOn = latest === draft.text ? undefined : { ...draft, text: latest, over: version };
      change(path, { disk: { version, text: draft.text, format: draft.format }, draft: typedOn, error: undefined });
    } catch (error) {
      await read(path).catch(() => {}); // it may show a conflict, but the first error is the one to tell
      throw error;
    }
  });

export function saveActive() {
  const { active } = useBuffers.getState();
  if (active) void save(active);
}
