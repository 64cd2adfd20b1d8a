import { isolateHistory } from "@codemirror/commands";
import { Annotation, type EditorState, type StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useRef } from "react";
import { bufferOf, edit, textOf, useBuffers } from "./buffers";
import { useTakeFocus } from "./focus";
import { loadLanguage, newState, setReadOnly } from "./setup";
import { selectedLines } from "./share";
import "./editor.css";

/** Each open file's selection, undo history and place, for while it is not on screen. */
const parked = new Map<string, { state: EditorState; scrollTo: StateEffect<unknown> }>();

const fromDisk = Annotation.define();

/** Changes only the part that differs, which keeps the cursor and the scroll position. It can be undone. */
function takeText(view: EditorView, text: string) {
  const old = view.state.doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
    annotations: [fromDisk.of(true), isolateHistory.of("full")],
  });
}

function linesOf({ doc, selection: { main } }: EditorState) {
  if (main.empty) return "";
  const [from, to] = [doc.lineAt(main.from).number, doc.lineAt(main.to - 1).number];
  return from === to ? `:${from}` : `:${from}-${to}`;
}

function attach(path: string, parent: HTMLElement) {
  for (const other of parked.keys()) if (!bufferOf(other)) parked.delete(other);
  const report = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    selectedLines.set(path, linesOf(state));
    if (docChanged && !transactions.some((t) => t.annotation(fromDisk))) edit(path, state.doc.toString());
  });
  const view = new EditorView({
    parent,
    ...(parked.get(path) ?? { state: newState(path, textOf(bufferOf(path)) ?? "", report) }),
  });
  function follow() {
    const text = textOf(bufferOf(path));
    if (text !== undefined) takeText(view, text);
  }
  follow();
  const unfollow = useBuffers.subscribe(follow);
  void loadLanguage(view, path);
  // The page has uses of its own for keys such as Ctrl+Z, which must not act twice.
  view.dom.addEventListener("keydown", (event) => event.defaultPrevented && event.stopPropagation());
  function detach() {
    unfollow();
    selectedLines.delete(path);
    parked.set(path, { state: view.state, scrollTo: view.scrollSnapshot() });
    view.destroy();
  }
  return { view, detach };
}

export default function Editor({ path, readOnly }: { path: string; readOnly: boolean }) {
  const box = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);

  useEffect(() => {
    const { view, detach } = attach(path, box.current as HTMLElement);
    editor.current = view;
    return detach;
  }, [path]);

  useEffect(() => editor.current?.dispatch(setReadOnly(readOnly)), [readOnly]);

  useTakeFocus("file", (line) => {
    const view = editor.current;
    view?.focus();
    if (!view || !line) return;
    const { from } = view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  });

  return <div ref={box} className="file-editor isolate min-h-0 flex-1" />;
}
