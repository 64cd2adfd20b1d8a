import type { Element } from "hast";
import { Lexer } from "marked";
import { memo } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkGfm from "remark-gfm";
import { Link } from "../ui/Link";
import { bareMarkers } from "./bareMarkers";
import { CodeBlock } from "./CodeBlock";

const components: Components = {
  a: Link,
  // Loading an image would tell its server whatever a model had been tricked into putting in the address.
  img: ({ src, alt }) => <Link href={src}>{alt || "Image"}</Link>,
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "Not done"} />
  ),
  table: ({ children }) => (
    <div className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
  pre({ node }) {
    const code = node?.children[0] as Element;
    const text = code.children[0]?.type === "text" ? code.children[0].value : "";
    return (
      <CodeBlock
        language={String(code.properties.className ?? "").replace("language-", "")}
        text={text.replace(/\n$/, "")}
      />
    );
  },
};

// People write ~5 and ~/src far more often than they strike text out.
const plugins: NonNullable<Options["remarkPlugins"]> = [[remarkGfm, { singleTilde: false }]];
// A model means its line breaks, where a file is only wrapped.
const replyPlugins = [...plugins, remarkBreaks];

/** HTML in the source is shown as the text that it is. */
const Blocks = memo(({ source }: { source: string }) => (
  <ReactMarkdown components={components} remarkPlugins={replyPlugins} rehypePlugins={[bareMarkers]}>
    {source}
  </ReactMarkdown>
));

/** While text is growing it is drawn block by block, so that only the last block is drawn again. */
export function Markdown({ text, growing }: { text: string; growing?: boolean }) {
  const blocks = growing ? new Lexer().blockTokens(text).map((token) => token.raw) : [text];
  return (
    <div className="markdown">
      {blocks.map((source, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: blocks are only ever added at the end
        <Blocks key={i} source={source} />
      ))}
    </div>
  );
}

/** Draws a Markdown file, with its images drawn by img. */
export function MarkdownFile({ text, img }: { text: string; img: Components["img"] }) {
  return (
    <div className="markdown">
      <ReactMarkdown components={{ ...components, img }} remarkPlugins={plugins}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
