import clsx from "clsx";
import { useEffect, useState } from "react";
import { showPane } from "../app/layout";
import { Artifacts, type chat, Preview } from "../backend";
import { useChat } from "../conversation/current";
import { attempt } from "../conversation/note";
import { Picture } from "../ui/Picture";

/** The image that a call made or looked at. Its height is fixed, so that the chat does not jump when it arrives. */
export function Shown({ path, alt, large }: { path: string; alt: string; large: boolean }) {
  const id = useChat((s) => s.chat.id);
  const [image, setImage] = useState<chat.Image | "gone">();
  useEffect(() => {
    Artifacts.Picture(path).then(
      (document) => setImage(document.image ?? "gone"),
      () => setImage("gone"),
    );
  }, [path]);
  if (image === "gone") return <p className="border-t px-3 py-1.5 text-xs text-dim">The image is no longer there.</p>;
  async function open() {
    if (await attempt(Preview.Show(id, path))) showPane("preview");
  }
  return (
    <div className={clsx("border-t p-3", large ? "h-72" : "h-36")}>
      {image && (
        <button type="button" title="Open in the preview" className="block h-full max-w-full" onClick={open}>
          <Picture image={image} alt={alt} className="max-h-full max-w-full rounded-lg" />
        </button>
      )}
    </div>
  );
}
