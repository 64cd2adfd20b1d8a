import { memo } from "react";
import { CopyButton } from "../ui/Button";
import { type Line, useColours } from "./useColours";

export function CodeBlock({ language, text }: { language: string; text: string }) {
  const { coloured, rest } = useColours(language.toLowerCase(), text);
  return (
    <div className="rounded-xl border bg-card">
      <div className="flex items-center justify-between pt-0.5 pr-1 pl-3 text-[11px] text-dim">
        <span className="truncate">{language}</span>
        <CopyButton text={text} label="Copy the code" />
      </div>
      <pre className="px-3 pb-2.5 text-xs whitespace-pre-wrap">
        <code>
          {coloured.map((line, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number
            <ColouredLine key={i} line={line} />
          ))}
          {rest}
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
