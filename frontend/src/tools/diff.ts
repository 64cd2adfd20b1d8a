export interface DiffLine {
  /** "@" stands for the lines left out between two hunks. */
  sign: "+" | "-" | " " | "@";
  /** In the old file for a removed line, and otherwise in the new one. */
  number: number;
  text: string;
}

export const tints = { "+": "bg-added", "-": "bg-removed", " ": "", "@": "text-dim" };

/** Reads the unified diff of one file. */
export function parseDiff(unified: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let at: { old: number; new: number } | undefined;
  for (const line of unified.split("\n")) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const sign = line[0];
    if (hunk) {
      if (at) lines.push({ sign: "@", number: 0, text: "" });
      at = { old: Number(hunk[1]), new: Number(hunk[2]) };
    } else if (at && (sign === "+" || sign === "-" || sign === " ")) {
      lines.push({ sign, number: sign === "-" ? at.old : at.new, text: line.slice(1).replace(/\r$/, "") });
      if (sign !== "+") at.old++;
      if (sign !== "-") at.new++;
    }
  }
  return lines;
}
