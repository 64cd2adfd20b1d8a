import { FileText, Image, Link2, MessageSquare } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { showPane } from "../app/layout";
import { useHome } from "../app/settings";
import { Artifacts, type chat, host, Preview } from "../backend";
import { openChat } from "../conversation/current";
import { attempt } from "../conversation/note";
import { Button, CopyButton } from "../ui/Button";
import { when, withTilde } from "../ui/format";
import { Picture } from "../ui/Picture";

const icons = { image: Image, file: FileText, link: Link2 };

async function open({ kind, chat, target }: chat.Artifact) {
  if (kind === "link") return host.openLink(target);
  openChat(chat);
  if (await attempt(Preview.Show(chat, target))) showPane("preview");
}

export function Card({ artifact }: { artifact: chat.Artifact }) {
  const { kind, label, target, title, time, missing } = artifact;
  const place = withTilde(target, useHome());
  const Icon = icons[kind];
  return (
    <li data-tour="artifact-card" className="flex flex-col overflow-hidden rounded-xl border bg-card">
      <button type="button" title={target} disabled={missing} className="text-left" onClick={() => open(artifact)}>
        <span className="flex h-24 items-center justify-center border-b bg-sidebar text-dim">
          {kind === "image" && !missing ? <Thumbnail path={target} /> : <Icon className="size-6!" />}
        </span>
        <span className="block truncate px-2.5 pt-2 font-medium">{label}</span>
        <span className="block truncate px-2.5 text-xs text-dim">{missing ? "No longer there" : place}</span>
      </button>
      <div className="flex items-center p-1 text-xs text-dim">
        <Button look="quiet" title="Open its chat" className="mr-auto min-w-0" onClick={() => openChat(artifact.chat)}>
          <MessageSquare className="size-3" /> <span className="truncate">{title || "Untitled"}</span>
        </Button>
        <span className="px-1 whitespace-nowrap">{when(time)}</span>
        <CopyButton text={target} label={kind === "link" ? "Copy the address" : "Copy the path"} />
      </div>
    </li>
  );
}

/** Reads its image only once it scrolls into view. */
function Thumbnail({ path }: { path: string }) {
  const frame = useRef<HTMLSpanElement>(null);
  const [image, setImage] = useState<chat.Image>();
  useEffect(() => {
    const sight = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      sight.disconnect();
      Artifacts.Picture(path).then(
        (document) => setImage(document.image),
        () => {}, // the icon stays, and opening it gives the reason
      );
    });
    if (frame.current) sight.observe(frame.current);
    return () => sight.disconnect();
  }, [path]);
  return (
    <span ref={frame} className="flex size-full items-center justify-center">
      {image ? <Picture image={image} alt="" className="size-full object-contain" /> : <Image className="size-6!" />}
    </span>
  );
}
