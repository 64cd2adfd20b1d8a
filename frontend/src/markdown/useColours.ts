import { useEffect, useState } from "react";

export interface Job {
  language: string;
  lines: string[];
}

export interface Line {
  text: string;
  tokens: { offset: number; content: string; color?: string }[];
}

/** Lines past this many stay plain. */
const maxLines = 500;

let worker: Worker | undefined;

/** The latest result in each language. A reply is drawn anew when it ends, and this keeps its colours from blinking. */
const latest = new Map<string, Line[]>();

function colour(job: Job): Promise<Line[]> {
  worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(job, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      latest.set(job.language, data);
      resolve(data);
    };
  });
}

/** Splits code into the lines that have been coloured so far and the rest. */
export function useColours(language: string, text: string): { coloured: Line[]; rest: string } {
  const [known, setKnown] = useState({ text: "", lines: latest.get(language) ?? [] });
  // The next job is set only once the last is done, so a fast stream cannot pile them up.
  const [asked, setAsked] = useState(text);
  if (asked !== text && known.text === asked) setAsked(text);
  useEffect(() => {
    if (!language) return;
    void colour({ language, lines: asked.split("\n", maxLines) }).then((lines) => setKnown({ text: asked, lines }));
  }, [language, asked]);

  const lines = text.split("\n");
  const changed = lines.findIndex((line, i) => known.lines[i]?.text !== line);
  const coloured = known.lines.slice(0, changed < 0 ? lines.length : changed);
  return { coloured, rest: lines.slice(coloured.length).join("\n") };
}
