import { MousePointer2 } from "lucide-react";
import { place } from "./box";
import { usePane } from "./pane";

/** Where the agent points and what it touches. It is drawn here, so the page can neither see nor fake it. */
export function AgentPointer({ zoom }: { zoom: number }) {
  const cue = usePane((s) => s.cue);
  if (!cue) return null;
  return (
    // The colours are fixed, because they lie on the page and not on our theme.
    <div className="pointer-events-none absolute inset-0 overflow-hidden">
      {cue.boxes?.map((box) => (
        <div
          key={cue.action + JSON.stringify(box)}
          className="absolute animate-fade rounded-lg border-2 border-[#d98a0b]"
          style={place(box, zoom, 3)}
        />
      ))}
      <MousePointer2
        role="img"
        aria-label="Hermes's pointer"
        className="absolute -top-1 -left-1 size-6 fill-[#f0b14a] text-[#1f1d1a] motion-safe:transition-transform motion-safe:duration-200"
        style={{ transform: `translate(${cue.x * zoom}px, ${cue.y * zoom}px)` }}
      />
    </div>
  );
}
