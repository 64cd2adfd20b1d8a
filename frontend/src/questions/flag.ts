export interface Piece {
  start: number;
  text: string;
  flagged: boolean;
}

/** Spells out characters that would be invisible, or that would reorder those around them. */
export const visible = (text: string) =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (c) => `<U+${c.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );

/** Cuts a command into the parts that caused the question and those between them. */
export function flag(command: string, flagged: string[]): Piece[] {
  const marks = new Uint8Array(command.length);
  for (const part of flagged.filter(Boolean)) {
    for (let at = command.indexOf(part); at >= 0; at = command.indexOf(part, at + part.length))
      marks.fill(1, at, at + part.length);
  }
  const pieces: Piece[] = [];
  for (let start = 0; start < command.length; ) {
    const change = marks.indexOf(marks[start] ? 0 : 1, start);
    const end = change < 0 ? command.length : change;
    pieces.push({ start, text: visible(command.slice(start, end)), flagged: marks[start] === 1 });
    start = end;
  }
  return pieces;
}
