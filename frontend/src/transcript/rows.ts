import type { chat } from "../backend";
import { isLookup, type Step } from "../tools/describe";

export interface MessageRow {
  key: string;
  id: number;
  message: chat.Message;
}

/** Neighbouring tool rows are drawn as one card, but each is windowed by itself. */
export interface StepsRow {
  key: string;
  /** That of the message with its first call. */
  id: number;
  steps: [Step, ...Step[]];
  first: boolean;
  last: boolean;
}

export type Row = MessageRow | StepsRow;

/** Lays messages out as rows, with each result beside its call. */
export function toRows(messages: chat.Message[], showReasoning: boolean): Row[] {
  const results = new Map(messages.map((m) => [m.callId, m]));
  const rows: Row[] = [];
  for (const message of messages) {
    if (message.role === "tool") continue;
    const shown = message.role === "user" || message.text.trim() || (showReasoning && message.reasoning?.trim());
    if (shown) rows.push({ key: `message ${message.id}`, id: message.id, message });
    for (const call of message.calls ?? []) addStep(rows, message.id, { call, result: results.get(call.id) });
  }
  return rows;
}

function addStep(rows: Row[], id: number, step: Step) {
  const before = rows.at(-1);
  const inCard = before !== undefined && "steps" in before;
  if (inCard && isLookup(step.call) && isLookup(before.steps[0].call)) {
    before.steps.push(step);
    return;
  }
  if (inCard) before.last = false;
  rows.push({ key: `call ${step.call.id}`, id, steps: [step], first: !inCard, last: true });
}
