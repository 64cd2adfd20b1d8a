import { type ComponentProps, useEffect, useState } from "react";
import { type browser, Preview, type preview } from "../backend";
import { currentId } from "../conversation/current";
import { CodeBlock } from "../markdown/CodeBlock";
import { MarkdownFile } from "../markdown/Markdown";
import { baseName, sentence } from "../ui/format";
import { Link } from "../ui/Link";
import { Picture } from "../ui/Picture";
import { Placeholder } from "../ui/Status";
import { activeTab, usePane } from "./pane";

/** Reads the active tab's file, or an image that it names, again whenever the file changes. */
function useDocument(name: string) {
  const tab = usePane((s) => s.state?.active ?? 0);
  const version = usePane((s) => activeTab(s)?.version);
  const [loaded, setLoaded] = useState<{ file?: preview.Document; error?: string }>({});
  useEffect(() => {
    let latest = version !== undefined;
    Preview.Document(currentId(), tab, name).then(
      (file) => latest && setLoaded({ file }),
      (error) => latest && setLoaded({ error: sentence(error) }),
    );
    return () => {
      latest = false;
    };
  }, [tab, version, name]);
  return loaded;
}

/** Markdown, an image or code, which need no browser. */
export function DocumentView({ tab }: { tab: browser.TabInfo }) {
  const { file, error } = useDocument("");
  const name = baseName(tab.url);
  if (error) return <Placeholder title="This file cannot be shown">{error}</Placeholder>;
  if (!file) return null;
  if (file.image)
    return <Picture image={file.image} alt={name} className="m-auto max-h-full max-w-full object-contain p-4" />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll it
    <article tabIndex={0} aria-label={name} className="min-w-0 flex-1 overflow-y-auto bg-page p-4">
      {tab.kind === "markdown" ? (
        <MarkdownFile text={file.text.replace(/^---\r?\n(.*?)\n---\r?\n/s, "```yaml\n$1\n```\n")} img={Illustration} />
      ) : (
        <div className="markdown">
          <CodeBlock language={name.split(".").at(-1) ?? ""} text={file.text} />
        </div>
      )}
    </article>
  );
}

function Illustration({ src = "", alt = "" }: ComponentProps<"img">) {
  return /^([a-z]+:|\/\/|$)/i.test(src) ? <Link href={src}>{alt || "Image"}</Link> : <LocalImage src={src} alt={alt} />;
}

function LocalImage({ src, alt }: { src: string; alt: string }) {
  const { file, error } = useDocument(src);
  return file?.image ? (
    <Picture image={file.image} alt={alt} className="inline max-w-full" />
  ) : (
    <span title={error}>{alt}</span>
  );
}
