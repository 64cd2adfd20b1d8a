import type { IBuffer } from "@xterm/xterm";
import { activeTab, listed, screenOf } from "./tabs";

export interface Range {
  start_line?: number;
  count?: number;
}

/** Reads the selected tab for the agent, whether or not the pane is showing. */
export async function readTerminal({ start_line, count }: Range) {
  await listed;
  const tab = activeTab();
  if (!tab) throw new Error("no terminal is open in the window; to run a command yourself, use the terminal tool");
  const screen = screenOf(tab);
  await screen.caughtUp();
  const { rows, buffer } = screen.terminal;
  const lines = buffer.active;
  let start = Math.min(start_line ?? lines.viewportY, lines.length);
  let end = Math.min(start + (count || rows), lines.length);
  // Wrapped lines are given whole, because half of a secret would escape masking.
  while (start > 0 && lines.getLine(start)?.isWrapped) start--;
  while (lines.getLine(end)?.isWrapped) end++;
  return {
    tab: tab.name,
    total_lines: lines.length,
    start,
    end,
    viewport_rows: rows,
    cursor_row: lines.baseY + lines.cursorY,
    text: textOf(lines, start, end),
    exit_code: tab.exitCode,
  };
}

function textOf(lines: IBuffer, start: number, end: number) {
  let text = "";
  for (let row = start; row < end; row++) {
    text += lines.getLine(row)?.translateToString(true) ?? "";
    if (!lines.getLine(row + 1)?.isWrapped) text += "\n";
  }
  return text.trimEnd();
}
