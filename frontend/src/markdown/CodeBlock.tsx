import { memo, useEffect, useRef, useState } from "react";
import { CopyButton } from "../ui/Button";
import type { Highlighter, Line } from "./highlight";

/** Lines past this many stay plain, so that a long listing cannot stall the page. */
const maxColoured = 500;

/** Kept so that a block that is drawn anew has its colours from the first frame. */
const loaded = new Map<string, Highlighter | undefined>();

function useHighlighter(language: string) {
  const [, setReady] = useState("");
  useEffect(() => {
    if (!language) return;
    void import("./highlight").then(async ({ highlighter }) => {
      if (!loaded.has(language)) loaded.set(language, await highlighter(language));
      setReady(language);
    });
  }, [language]);
  return loaded.get(language);
}

export function CodeBlock({ language, text }: { language: string; text: string }) {
  const highlight = useHighlighter(language);
  const coloured = useRef<Line[]>([]);
  const lines = text.split("\n");
  coloured.current = highlight?.(lines.slice(0, maxColoured), coloured.current) ?? [];
  return (
    <div className="rounded-xl border bg-card">
      <div className="flex items-center justify-between pt-0.5 pr-1 pl-3 text-[11px] text-dim">
        <span className="truncate">{language}</span>
        <CopyButton text={text} label="Copy the code" />
      </div>
      <pre className="px-3 pb-2.5 text-xs whitespace-pre-wrap">
        <code>
          {coloured.current.map((line, i) => (
            <ColouredLine key={i} line={line} />
          ))}
          {lines.slice(coloured.current.length).join("\n")}
        </code>
      </pre>
    </div>
  );
}

const ColouredLine = memo(({ line }: { line: Line }) => (
  <>
    {line.tokens.map(({ offset, color, content }) => (
      <span key={offset} style={{ color }}>
        {content}
      </span>
    ))}
    {"\n"}
  </>
));
