// Loaded on the first code block. Each grammar is loaded on its first use.
import {
  createCssVariablesTheme,
  createHighlighterCoreSync,
  type GrammarState,
  type LanguageInput,
  type ThemedToken,
} from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

/** Each grammar under its own name, followed by the other names that it serves. */
const grammars: Record<string, LanguageInput> = {
  "c h cpp c++ cc hpp": () => import("shiki/langs/c.mjs"),
  "csharp cs c#": () => import("shiki/langs/csharp.mjs"),
  "css scss less": () => import("shiki/langs/css.mjs"),
  "diff patch": () => import("shiki/langs/diff.mjs"),
  "docker dockerfile": () => import("shiki/langs/docker.mjs"),
  "go golang": () => import("shiki/langs/go.mjs"),
  "ini conf env dotenv properties": () => import("shiki/langs/ini.mjs"),
  java: () => import("shiki/langs/java.mjs"),
  "json jsonc jsonl json5": () => import("shiki/langs/json.mjs"),
  "kotlin kt": () => import("shiki/langs/kotlin.mjs"),
  lua: () => import("shiki/langs/lua.mjs"),
  "make makefile": () => import("shiki/langs/make.mjs"),
  "markdown md": () => import("shiki/langs/markdown.mjs"),
  php: () => import("shiki/langs/php.mjs"),
  "powershell ps1 pwsh": () => import("shiki/langs/powershell.mjs"),
  "python py": () => import("shiki/langs/python.mjs"),
  "rust rs": () => import("shiki/langs/rust.mjs"),
  "shellscript sh bash zsh shell console": () => import("shiki/langs/shellscript.mjs"),
  sql: () => import("shiki/langs/sql.mjs"),
  swift: () => import("shiki/langs/swift.mjs"),
  toml: () => import("shiki/langs/toml.mjs"),
  "tsx jsx js mjs javascript": () => import("shiki/langs/tsx.mjs"),
  "typescript ts": () => import("shiki/langs/typescript.mjs"),
  "html vue svelte": () => import("shiki/langs/html.mjs"),
  "xml svg": () => import("shiki/langs/xml.mjs"),
  "yaml yml": () => import("shiki/langs/yaml.mjs"),
};

// The colours are variables in markdown.css. The JavaScript engine needs no WebAssembly, which the page may not run.
const theme = createCssVariablesTheme();
const shiki = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

export interface Line {
  text: string;
  tokens: ThemedToken[];
  /** Where the grammar stands at the end of the line. */
  state?: GrammarState;
}

/** Colours lines. Those that are the same as in the previous result are not looked at again. */
export type Highlighter = (lines: string[], previous: Line[]) => Line[];

export async function highlighter(language: string): Promise<Highlighter | undefined> {
  const [names, grammar] =
    Object.entries(grammars).find(([names]) => names.split(" ").includes(language.toLowerCase())) ?? [];
  if (!names || !grammar) return undefined;
  await shiki.loadLanguage(grammar);
  const lang = names.split(" ")[0];
  return (lines, previous) => {
    const changed = lines.findIndex((text, i) => previous[i]?.text !== text);
    const result = previous.slice(0, changed < 0 ? lines.length : changed);
    for (const text of lines.slice(result.length)) {
      const { tokens, grammarState } = shiki.codeToTokens(text, {
        lang,
        theme,
        grammarState: result.at(-1)?.state,
        tokenizeMaxLineLength: 1000,
      });
      result.push({ text, tokens: tokens[0] ?? [], state: grammarState });
    }
    return result;
  };
}
