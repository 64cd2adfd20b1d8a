import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { type browser, Preview } from "../backend";
import { useCurrent } from "../conversation/current";
import { Button, IconButton } from "../ui/Button";
import { sentence } from "../ui/format";
import { Link } from "../ui/Link";
import { Placeholder } from "../ui/Status";
import { Console } from "./Console";
import { DocumentView } from "./DocumentView";
import { Downloads } from "./Downloads";
import { Keyboard } from "./Keyboard";
import { PromptCard } from "./PromptCard";
import { act, activeTab, setViewport, usePane } from "./pane";
import { Screen } from "./Screen";
import { Tabs } from "./Tabs";
import { Toolbar } from "./Toolbar";

const widths = { fit: undefined, phone: 390, tablet: 820 };

export default function Pane() {
  const tab = usePane(activeTab);
  const note = usePane((s) => s.note);
  const showConsole = usePane((s) => s.console);
  const [body, setBody] = useState<HTMLElement | null>(null);
  const fit = useViewport(body);
  const prompt = tab?.prompts?.[0];

  return (
    <section aria-label="Preview" data-own-keys tabIndex={-1} className="@container flex h-full flex-col outline-none">
      <Tabs />
      <Toolbar tab={tab} />
      <div ref={setBody} className="relative flex min-h-0 flex-1 overflow-hidden bg-sidebar">
        {/* It outlives a change of tab, so that what is typed into a sign-in pop-up can never fall into the composer. */}
        <Keyboard tab={tab?.id ?? 0} />
        <Content key={tab?.id} tab={tab} fit={fit} />
        {tab && prompt && <PromptCard key={prompt.id} tab={tab.id} prompt={prompt} />}
        {note && (
          <div role="alert" className="sheet absolute inset-x-2 top-2 flex items-start gap-2 py-1 pr-1 pl-3">
            <p className="flex-1 py-0.75 wrap-anywhere">{note}</p>
            <IconButton icon={X} label="Dismiss" onClick={() => usePane.setState({ note: undefined })} />
          </div>
        )}
      </div>
      <Downloads />
      {tab && showConsole && <Console tab={tab} />}
    </section>
  );
}

/** Keeps pages the size of an element, and returns how much a device that is wider than it must shrink. */
function useViewport(body: HTMLElement | null) {
  const device = usePane((s) => s.device);
  const chat = useCurrent((s) => s.id);
  const [fit, setFit] = useState(1);
  useEffect(() => {
    if (!body || !chat) return;
    const resizes = new ResizeObserver(() => {
      const width = widths[device] ?? body.clientWidth;
      const fit = Math.min(1, body.clientWidth / width);
      setFit(fit);
      setViewport({ width, height: Math.round(body.clientHeight / fit), mobile: device !== "fit" });
    });
    resizes.observe(body);
    return () => resizes.disconnect();
  }, [body, device, chat]);
  useEffect(() => () => setViewport(undefined), []);
  return fit;
}

function Content({ tab, fit }: { tab?: browser.TabInfo; fit: number }) {
  if (tab?.problem) {
    return (
      <Placeholder title="This page cannot be shown">
        <p>{sentence(tab.problem)}</p>
        {tab.problem.startsWith("no browser") && (
          <p>
            Get <Link href="https://www.google.com/chrome/">Chrome</Link> or{" "}
            <Link href="https://brave.com/download/">Brave</Link>, or install your system's chromium package. Markdown,
            images and code are shown without one.
          </p>
        )}
        <Button className="mt-1 text-ink" onClick={() => act(Preview.Reload, tab.id)}>
          Try again
        </Button>
      </Placeholder>
    );
  }
  if (!tab || (!tab.url && !tab.awake && !tab.loading)) {
    return (
      <Placeholder title="Nothing is open">
        Type a web address or a file's path above, or ask Hermes to show you something.
      </Placeholder>
    );
  }
  return tab.kind === "page" || tab.kind === "pdf" ? (
    <Screen tab={tab} fit={fit} />
  ) : (
    <DocumentView key={tab.url} tab={tab} />
  );
}
