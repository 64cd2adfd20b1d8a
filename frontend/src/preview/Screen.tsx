import { type MouseEvent, useEffect, useLayoutEffect, useRef } from "react";
import { type browser, type preview, sendInput } from "../backend";
import { Busy } from "../ui/Status";
import { AgentPointer } from "./AgentPointer";
import { focusPage, modifiers } from "./Keyboard";
import { Picker } from "./Picker";
import { PopupView } from "./PopupView";
import { usePane } from "./pane";
import { usePicture } from "./picture";

const buttons = ["left", "middle", "right", "back", "forward"];

/** The page: its latest picture, and what is drawn over that. Overlays are placed in the page's own pixels, times zoom. */
export function Screen({ tab, fit }: { tab: browser.TabInfo; fit: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = usePicture(({ picture }) => (picture?.tab === tab.id ? picture.width * fit : 0));
  const zoom = usePicture(({ picture }) => (picture?.pageScale ?? 1) * fit);
  const pointer = usePane((s) => s.pointer);
  const picking = usePane((s) => s.picking);

  // Frames go straight to the canvas, without React.
  useLayoutEffect(() => {
    function draw({ picture } = usePicture.getState()) {
      if (!canvas.current || picture?.tab !== tab.id) return;
      const { width, height } = picture.bitmap;
      if (canvas.current.width !== width || canvas.current.height !== height)
        Object.assign(canvas.current, { width, height });
      canvas.current.getContext("2d", { alpha: false })?.drawImage(picture.bitmap, 0, 0);
    }
    draw();
    return usePicture.subscribe(draw);
  }, [tab.id]);

  function pointAt(event: { clientX: number; clientY: number }): preview.Point {
    const { left = 0, top = 0 } = canvas.current?.getBoundingClientRect() ?? {};
    return { x: (event.clientX - left) / zoom, y: (event.clientY - top) / zoom };
  }

  function send(type: preview.Mouse["type"], event: MouseEvent | globalThis.MouseEvent, more?: Partial<preview.Mouse>) {
    sendInput({ mouse: { type, at: pointAt(event), buttons: event.buttons, modifiers: modifiers(event), ...more } });
  }

  const drag = useRef<AbortController>(undefined);
  useEffect(() => () => drag.current?.abort(), []);

  function onMouseDown(event: MouseEvent) {
    event.preventDefault(); // which would take the focus from the keyboard's field
    focusPage(event);
    const click = { button: buttons[event.button], clicks: event.detail };
    send("mousePressed", event, click);
    // A drag goes on outside the pane, until its button is let go.
    drag.current?.abort();
    drag.current = new AbortController();
    const options = { signal: drag.current.signal };
    addEventListener("mousemove", (moved) => send("mouseMoved", moved, { button: click.button }), options);
    addEventListener(
      "mouseup",
      (released) => {
        send("mouseReleased", released, click);
        drag.current?.abort();
      },
      options,
    );
  }

  return (
    <>
      {!width && (
        <div className="absolute inset-0 grid place-items-center">
          <Busy>{tab.awake ? "Loading…" : "Starting the browser…"}</Busy>
        </div>
      )}
      <div
        className="relative mx-auto h-full shrink-0"
        style={{ width }}
        onWheel={(event) => {
          const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40;
          if (event.currentTarget.contains(event.target as Node))
            send("mouseWheel", event, { deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
        }}
      >
        <canvas
          ref={canvas}
          title={pointer?.tooltip}
          className="w-full"
          style={{ cursor: pointer?.cursor }}
          onMouseDown={onMouseDown}
          onMouseMove={(event) => event.buttons === 0 && send("mouseMoved", event)}
          onMouseLeave={(event) => event.buttons === 0 && send("mouseMoved", event)}
          onContextMenu={(event) => event.preventDefault()}
        />
        <AgentPointer zoom={zoom} />
        <PopupView zoom={zoom} />
        {picking && <Picker tab={tab} zoom={zoom} canvas={canvas} pointAt={pointAt} />}
      </div>
    </>
  );
}
