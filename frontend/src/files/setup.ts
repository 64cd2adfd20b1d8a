// How CodeMirror is set up for a file.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit, LanguageDescription, syntaxHighlighting } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { baseName } from "../ui/format";

const language = new Compartment();
const locked = new Compartment();

/** Indents as the file's first indented line does. A block comment's single space does not count. */
const indentOf = (text: string) => /^(\t| {2,8})(?=\t*[^\s*])/m.exec(text)?.[1] ?? "  ";

export const newState = (path: string, text: string, more: Extension) =>
  EditorState.create({
    doc: text,
    extensions: [
      // In a file of mixed endings, the carriage returns are text, and so are saved as they were.
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, "\n")),
      EditorView.contentAttributes.of({ "aria-label": baseName(path), "data-autofocus": "", tabindex: "0" }),
      EditorView.lineWrapping,
      indentUnit.of(indentOf(text)),
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      search({ top: true }),
      syntaxHighlighting(classHighlighter),
      // Mod+G is the review pane's.
      keymap.of([
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap.filter(({ key }) => key !== "Mod-g"),
        indentWithTab,
      ]),
      language.of([]),
      locked.of([]),
      more,
    ],
  });

export const setReadOnly = (on: boolean) => ({ effects: locked.reconfigure(EditorState.readOnly.of(on)) });

/** Fetches the grammar for a file's name. Without one, the text stays plain. */
export async function loadLanguage(view: EditorView, path: string) {
  const support = await LanguageDescription.matchFilename(languages, baseName(path))
    ?.load()
    .catch(() => {});
  if (support && language.get(view.state) !== support) view.dispatch({ effects: language.reconfigure(support) });
}
