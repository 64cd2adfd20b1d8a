import clsx from "clsx";
import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { type browser, Preview } from "../backend";
import { currentId } from "../conversation/current";
import { CopyButton, IconButton } from "../ui/Button";
import { usePane } from "./pane";

const isError = ({ kind }: browser.Entry) => ["error", "exception", "request"].includes(kind);

/** The errors of the document that is showing. */
export function Console({ tab: { id, errors = 0, loading } }: { tab: browser.TabInfo }) {
  const [entries, setEntries] = useState<browser.Entry[]>([]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a reload can give as many errors as there were before
  useEffect(() => {
    if (errors === 0) return setEntries([]);
    Preview.Console(currentId(), id).then(
      (all) => setEntries((all ?? []).filter(isError).slice(-errors)),
      () => setEntries([]),
    );
  }, [id, errors, loading]);

  return (
    <section aria-label="Console" className="flex h-40 shrink-0 flex-col border-t">
      <div className="flex items-center py-0.5 pr-2 pl-3">
        <h2 className="flex-1 text-xs font-semibold">Console errors</h2>
        <CopyButton text={entries.map(({ text }) => text).join("\n")} label="Copy the errors" />
        <IconButton icon={X} label="Close the console" onClick={() => usePane.setState({ console: false })} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll it */}
      <ul tabIndex={0} className="overflow-y-auto font-mono text-xs">
        {entries.map(({ seq, kind, text }) => (
          <li
            key={seq}
            className={clsx("border-t px-3 py-1 whitespace-pre-wrap wrap-anywhere", kind !== "request" && "text-bad")}
          >
            {text}
          </li>
        ))}
        {entries.length === 0 && <li className="px-3 font-sans text-dim">This page has logged none.</li>}
      </ul>
    </section>
  );
}
