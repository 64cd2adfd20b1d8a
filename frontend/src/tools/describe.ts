import {
  FileCode,
  FileSearch,
  FileText,
  ListTodo,
  type LucideIcon,
  MessageCircleQuestion,
  Pencil,
  Search,
  SquareActivity,
  Terminal,
  Users,
  Wrench,
} from "lucide-react";
import type { chat } from "../backend";
import { count, relativeTo } from "../ui/format";
import { boardPhrases } from "./board";
import { browserPhrases } from "./browsing";
import { desktopPhrases } from "./desktop";
import { jobPhrase } from "./jobs";
import { mcpPhrase } from "./mcp";
import { webPhrases } from "./web";

/** A tool call, and its result once it has one. */
export interface Step {
  call: chat.ToolCall;
  result?: chat.Message;
}

/** A step in words, such as "Ran" and "npm test". */
export interface Sentence {
  icon: LucideIcon;
  verb: string;
  /** Code that the verb acts on. */
  subject?: string;
  /** Set if the subject is instead the name of something on a page. */
  named?: boolean;
}

export interface Phrase {
  icon: LucideIcon;
  /** While it runs, once it is done, and as in "Could not …". */
  verbs: [string, string, string];
  subject?: unknown;
}

export type Args = Record<string, unknown>;

const processVerbs = new Map(
  Object.entries<Phrase["verbs"]>({
    list: ["Listing processes", "Listed processes", "list processes"],
    wait: ["Waiting for", "Waited for", "wait for"],
    kill: ["Stopping", "Stopped", "stop"],
    write: ["Typing into", "Typed into", "type into"],
    submit: ["Typing into", "Typed into", "type into"],
    close: ["Closing the input of", "Closed the input of", "close the input of"],
  }),
);

const delegateVerbs = new Map(
  Object.entries<Phrase["verbs"]>({
    list: ["Listing the subagents", "Listed the subagents", "list the subagents"],
    steer: ["Steering a subagent", "Steered a subagent", "steer a subagent"],
    stop: ["Stopping a subagent", "Stopped a subagent", "stop a subagent"],
  }),
);

/** A tool that is not listed here is shown by its name. */
const phrases: Record<string, (args: Args, path: (value: unknown) => string) => Phrase> = {
  read_file: (a, path) => ({ icon: FileText, verbs: ["Reading", "Read", "read"], subject: path(a.path) }),
  search_files: (a) => ({ icon: Search, verbs: ["Searching for", "Searched for", "search for"], subject: a.pattern }),
  write_file: (a, path) => ({ icon: Pencil, verbs: ["Writing", "Wrote", "write"], subject: path(a.path) }),
  patch: (a, path) => ({
    icon: Pencil,
    verbs: ["Editing", "Edited", "edit"],
    subject: patchedFiles(a).map(path).join(", "),
  }),
  terminal: (a) => ({
    icon: Terminal,
    verbs: a.background ? ["Starting", "Started", "start"] : ["Running", "Ran", "run"],
    subject: a.command,
  }),
  execute_code: () => ({ icon: FileCode, verbs: ["Running a script", "Ran a script", "run a script"] }),
  process: (a) => ({
    icon: SquareActivity,
    verbs: processVerbs.get(text(a.action)) ?? ["Checking on", "Checked on", "check on"],
    subject: a.session_id,
  }),
  read_terminal: () => ({ icon: Terminal, verbs: ["Reading the terminal", "Read the terminal", "read the terminal"] }),
  close_terminal: (a) => ({
    icon: Terminal,
    verbs: ["Closing the tab of", "Closed the tab of", "close the tab of"],
    subject: a.process_id,
  }),
  todo: (a) => ({
    icon: ListTodo,
    verbs: a.todos
      ? ["Updating the to-dos", "Updated the to-dos", "update the to-dos"]
      : ["Reading the to-dos", "Read the to-dos", "read the to-dos"],
  }),
  delegate_task: (a) => ({
    icon: Users,
    verbs: delegateVerbs.get(text(a.action)) ?? ["Delegating", "Delegated", "delegate"],
  }),
  cronjob: jobPhrase,
  ...boardPhrases,
  ...browserPhrases,
  ...desktopPhrases,
  ...webPhrases,
  clarify: () => ({ icon: MessageCircleQuestion, verbs: ["Asking you", "Asked you", "ask you"] }),
};

function patchedFiles({ patch, path }: Args): unknown[] {
  if (typeof patch !== "string" || !patch) return [path];
  return [...patch.matchAll(/^\*\*\* \w+ File: *(.+)/gm)].map((match) => match[1]);
}

/** The engine stores only valid JSON objects, but what is in them is the model's own. */
export const argsOf = (call: chat.ToolCall): Args => JSON.parse(call.args);

const text = (value: unknown) => (typeof value === "string" ? value : "");

export const toolOf = ({ call, result }: Step) => result?.tool ?? call.name;

/** Held says that the turn is waiting for an approval. */
export function describe(step: Step, dir: string, held = false): Sentence {
  const name = toolOf(step);
  const known = Object.hasOwn(phrases, name) ? phrases[name] : (args: Args) => mcpPhrase(name, args);
  const { icon, verbs, subject } = known?.(argsOf(step.call), (path) => relativeTo(dir, text(path))) ?? {
    icon: Wrench,
    verbs: ["Using", "Used", "use"],
    subject: name,
  };
  const label = step.result?.details?.subject;
  return { icon, verb: inTense(verbs, step.result, held), subject: label || text(subject), named: !!label };
}

function inTense([doing, done, plain]: Phrase["verbs"], result: Step["result"], held: boolean): string {
  if (!result) return held ? `Wants to ${plain}` : doing;
  if (result.details?.denied) return `Did not ${plain}`;
  return result.details?.error ? `Could not ${plain}` : done;
}

/** Whether a call only looks at files, so that several in a row can share one line. */
export const isLookup = (call: chat.ToolCall) => call.name === "read_file" || call.name === "search_files";

export function describeLookups(steps: Step[]): Sentence {
  const reads = steps.filter((step) => step.call.name === "read_file");
  const running = steps.some((step) => !step.result);
  const files = count(
    new Set(reads.filter((step) => !step.result?.failed).map((step) => argsOf(step.call).path)).size,
    "file",
  );
  const [search, read] = running ? ["Searching", "reading"] : ["Searched", "read"];
  if (reads.length === 0) return { icon: FileSearch, verb: `${search} ${count(steps.length, "time")}` };
  if (reads.length < steps.length) return { icon: FileSearch, verb: `${search} and ${read} ${files}` };
  return { icon: FileSearch, verb: `${running ? "Reading" : "Read"} ${files}` };
}
