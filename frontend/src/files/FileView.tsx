import { AtSign, Globe } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useChat } from "../conversation/current";
import { Button, IconButton } from "../ui/Button";
import { baseName, relativeTo, sentence } from "../ui/format";
import { shortcut } from "../ui/keys";
import { onDemand } from "../ui/onDemand";
import { Picture } from "../ui/Picture";
import { Busy, Placeholder, Problem } from "../ui/Status";
import { type Buffer, close, discard, inConflict, reread, save, textOf, useBuffers } from "./buffers";
import { focusOn, useTakeFocus } from "./focus";
import { mention, preview, selectedLines } from "./share";

export const Editor = onDemand(() => import("./Editor"));

export function FileView({ path }: { path: string }) {
  const buffer = useBuffers((s) => s.all.find((buffer) => buffer.path === path)) ?? { path };
  const isText = textOf(buffer) !== undefined;
  return (
    <>
      {isText && <Trouble buffer={buffer} />}
      {isText ? (
        <div className="flex min-h-0 flex-1 flex-col">
          <Editor path={path} readOnly={!buffer.draft && !!buffer.disk?.readOnly} />
        </div>
      ) : buffer.disk || buffer.error ? (
        <NotText buffer={buffer} />
      ) : (
        <div className="m-auto">
          <Busy>Opening</Busy>
        </div>
      )}
      <Footer buffer={buffer} />
    </>
  );
}

function Trouble({ buffer }: { buffer: Buffer }) {
  const { path, disk, error } = buffer;
  if (!inConflict(buffer)) return error && <Banner>{<Problem>{error}</Problem>}</Banner>;
  const deleted = !disk?.version;
  function settle(how: () => unknown) {
    how();
    focusOn("file");
  }
  return (
    <Banner>
      <p role="alert" className="basis-full">
        This file {deleted ? "was deleted" : "changed on disk"} while you were editing it.
      </p>
      <Button onClick={() => settle(() => discard(path))}>{deleted ? "Discard my edits" : "Reload from disk"}</Button>
      <Button onClick={() => settle(() => save(path, disk?.version))}>
        {deleted ? "Save it again" : "Save mine over it"}
      </Button>
      <Problem>{error}</Problem>
    </Banner>
  );
}

const Banner = ({ children }: { children: ReactNode }) => (
  <div className="flex shrink-0 flex-wrap items-center gap-1.5 border-b bg-sidebar px-3 py-2 text-xs">{children}</div>
);

function NotText({ buffer: { path, disk, error } }: { buffer: Buffer }) {
  const box = useRef<HTMLDivElement>(null);
  useTakeFocus("file", () => box.current?.focus());
  return (
    <div ref={box} tabIndex={-1} data-autofocus className="flex min-h-0 flex-1 overflow-y-auto outline-none">
      {error ? (
        <Placeholder title="This file cannot be opened">
          <Problem>{error}</Problem>
          <Button onClick={() => reread(path)}>Try again</Button>
        </Placeholder>
      ) : disk?.image ? (
        <Picture image={disk.image} alt={baseName(path)} className="size-full object-scale-down p-3" />
      ) : (
        <Placeholder title={disk?.refusal ? "Not shown here" : "There is no such file"}>
          <p>{disk?.refusal ? `${sentence(disk.refusal)}.` : "It may have been moved or deleted."}</p>
          <Button onClick={() => close(path)}>Close it</Button>
        </Placeholder>
      )}
    </div>
  );
}

const endings: Record<string, string> = { "\r\n": "CRLF", "\r": "CR" };

function Footer({ buffer: { path, disk, draft } }: { buffer: Buffer }) {
  const dir = useChat((s) => s.chat.dir);
  const format = draft?.format ?? disk?.format;
  // The model gets the file as it is on disk, where unsaved edits would have moved the lines.
  const lines = () => (draft ? undefined : selectedLines.get(path));
  const unusual = [
    format?.encoding !== "UTF-8" && format?.encoding,
    endings[format?.newline ?? ""],
    disk?.readOnly && "Read-only",
  ];
  return (
    <div className="flex h-8 shrink-0 items-center gap-0.5 border-t pr-2 pl-3 text-xs text-dim">
      <span title={path} className="min-w-8 flex-1 truncate">
        {relativeTo(dir, path)}
      </span>
      <span className="truncate px-1">{unusual.filter(Boolean).join(", ")}</span>
      {draft && (
        <Button look="quiet" title={shortcut("Mod+S")} onClick={() => save(path).then(() => focusOn("file"))}>
          Save
        </Button>
      )}
      {disk?.version && <IconButton icon={Globe} label="Open in preview" onClick={() => preview(path)} />}
      <IconButton icon={AtSign} label="Mention in chat" onClick={() => mention(path, { lines: lines() })} />
    </div>
  );
}
