import { type RefObject, useEffect, useRef, useState } from "react";
import { type browser, type chat, type preview, sendInput } from "../backend";
import { attachment, draftOf, editDraft } from "../composer/drafts";
import { focusComposer } from "../composer/focus";
import { currentId } from "../conversation/current";
import { Anchored } from "../ui/Anchored";
import { Button } from "../ui/Button";
import { Input } from "../ui/Field";
import { place } from "./box";
import { usePane } from "./pane";

interface Props {
  tab: browser.TabInfo;
  zoom: number;
  canvas: RefObject<HTMLCanvasElement | null>;
  pointAt(event: { clientX: number; clientY: number }): preview.Point;
}

const stop = () => usePane.setState({ picking: false, element: undefined });

/** Covers the page while the user points out an element, so that the page gets none of the clicks. */
export function Picker({ tab, zoom, canvas, pointAt }: Props) {
  const element = usePane((s) => s.element);
  const [clicked, setClicked] = useState<preview.Point>();
  const [note, setNote] = useState("");
  const cover = useRef<HTMLButtonElement>(null);
  useEffect(() => cover.current?.focus(), []);
  // The answer about an earlier point may still be the one at hand.
  const picked = clicked && element?.at.x === clicked.x && element.at.y === clicked.y ? element : undefined;

  function add() {
    if (!picked || !canvas.current) return;
    const { text, attachments } = draftOf(currentId());
    const about = `Element: ${picked.selector}${picked.text ? ` ${JSON.stringify(picked.text)}` : ""}`;
    const where = `${picked.frame ? `in the frame ${picked.frame} ` : ""}on ${tab.url}`;
    editDraft(currentId(), {
      text: [text.trimEnd(), `${note}\n${about} ${where}`.trim()].filter(Boolean).join("\n\n"),
      attachments: [...attachments, attachment(picked.selector, { image: crop(canvas.current, picked.box, zoom) })],
    });
    stop();
  }

  return (
    <>
      <button
        ref={cover}
        type="button"
        aria-label="Click the element that you mean"
        className="absolute inset-0 cursor-crosshair! outline-none"
        onMouseMove={(event) => !clicked && sendInput({ inspect: pointAt(event) })}
        onClick={(event) => {
          setClicked(pointAt(event));
          sendInput({ inspect: pointAt(event) });
        }}
        onKeyDown={(event) => {
          if (event.key !== "Escape") return;
          event.preventDefault();
          stop();
        }}
      />
      {element && (
        <div
          className="pointer-events-none absolute border-2 border-[#2f6fed] bg-[#2f6fed22] ring-1 ring-[#fff]"
          style={place(element.box, zoom)}
        />
      )}
      {picked && (
        <Anchored
          label="Note on the element"
          box={place({ ...picked.at, width: 0, height: 12 }, zoom)}
          onClose={stop}
          afterClose={focusComposer}
        >
          <div className="w-72 space-y-1.5 p-1">
            <code className="block truncate px-1 text-xs text-dim">{picked.selector}</code>
            <Input
              aria-label="Note"
              placeholder="What about it?"
              value={note}
              onChange={(event) => setNote(event.target.value)}
              onEnter={add}
            />
            <Button look="primary" onClick={add}>
              Add to my message
            </Button>
          </div>
        </Anchored>
      )}
    </>
  );
}

/** Cuts a box and a little around it out of the picture. */
function crop(canvas: HTMLCanvasElement, box: browser.Box, zoom: number): chat.Image {
  const { left, top, width, height } = place(box, (zoom * canvas.width) / canvas.clientWidth, 16);
  const [x, y] = [Math.max(0, left), Math.max(0, top)];
  const part = document.createElement("canvas");
  part.width = Math.min(canvas.width, left + width) - x;
  part.height = Math.min(canvas.height, top + height) - y;
  part.getContext("2d")?.drawImage(canvas, -Math.round(x), -Math.round(y));
  return { mediaType: "image/jpeg", data: part.toDataURL("image/jpeg", 0.92).split(",")[1] ?? "" };
}
