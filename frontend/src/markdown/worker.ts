// Colours code off the page's thread, since a large grammar is slow to compile.
import { createCssVariablesTheme, createHighlighterCore, type GrammarState, type LanguageInput } from "shiki/core";
import { createOnigurumaEngine } from "shiki/engine/oniguruma";
import type { Job, Line } from "./useColours";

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

// The colours are variables in markdown.css.
const theme = createCssVariablesTheme();
// Shiki's smaller JavaScript engine misses trailing comments in WebKit.
const ready = createHighlighterCore({
  themes: [theme],
  langs: [],
  engine: createOnigurumaEngine(import("shiki/wasm")),
});

/** The latest block in each language, with where the grammar stood after each line, so that a growing block costs only its new lines. */
const latest = new Map<string, { line: Line; state?: GrammarState }[]>();

async function colour({ language, lines }: Job): Promise<Line[]> {
  const [names, grammar] = Object.entries(grammars).find(([names]) => names.split(" ").includes(language)) ?? [];
  const lang = names?.split(" ")[0];
  if (!lang || !grammar) return [];
  const shiki = await ready;
  if (!latest.has(lang)) await shiki.loadLanguage(grammar);

  const before = latest.get(lang) ?? [];
  const changed = lines.findIndex((text, i) => before[i]?.line.text !== text);
  const done = before.slice(0, changed < 0 ? lines.length : changed);
  for (const text of lines.slice(done.length)) {
    const limits = { tokenizeMaxLineLength: 1000, tokenizeTimeLimit: 10_000 };
    const { tokens, grammarState } = shiki.codeToTokens(text, {
      lang,
      theme,
      grammarState: done.at(-1)?.state,
      ...limits,
    });
    done.push({ line: { text, tokens: tokens[0] ?? [] }, state: grammarState });
  }
  latest.set(lang, done);
  return done.map(({ line }) => line);
}

self.onmessage = async ({ data, ports }: MessageEvent<Job>) => ports[0]?.postMessage(await colour(data));
