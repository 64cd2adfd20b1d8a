import { create } from "zustand";
import { showPane } from "../app/layout";
import { argsOf } from "../tools/describe";
import type { Row } from "./rows";

/** Counts the times that the bar was asked for since it closed, so that asking again returns the focus to it. */
export const useFinding = create(() => 0);

export function openFind() {
  showPane("chat");
  useFinding.setState((times) => times + 1);
}

/** What a search of all chats has found, for the bar to go to. */
export const useSought = create<{ message?: number; text?: string }>(() => ({}));

export function findIn(message: number, text: string) {
  useSought.setState({ message, text });
  openFind();
}

/** The nth occurrence in a row. */
export interface Match {
  row: number;
  nth: number;
}

export const patternFor = (text: string) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");

/** What is said in messages, and what tools were called on. Their output is folded away, and not searched. */
function textOf(row: Row): string {
  if ("message" in row) return row.message.text;
  const named = ["command", "path", "pattern", "url"];
  return row.steps.flatMap(({ call }) => named.map((name) => argsOf(call)[name])).join("\n");
}

export function findMatches(rows: Row[], text: string): Match[] {
  if (!text.trim()) return [];
  const pattern = patternFor(text);
  return rows.flatMap((row, index) => (textOf(row).match(pattern) ?? []).map((_, nth) => ({ row: index, nth })));
}

/** The ranges of an element's text that match, also across the elements inside it. */
export function rangesIn(element: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const starts: [number, Node][] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    starts.push([text.length, node]);
    text += node.nodeValue;
  }
  function point(offset: number): [Node, number] {
    const [start, node] = starts.findLast(([start]) => start <= offset) as [number, Node];
    return [node, offset - start];
  }
  return [...text.matchAll(pattern)].slice(0, 500).map((match) => {
    const range = new Range();
    range.setStart(...point(match.index));
    range.setEnd(...point(match.index + match[0].length));
    return range;
  });
}
