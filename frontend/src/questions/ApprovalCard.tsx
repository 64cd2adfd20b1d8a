import clsx from "clsx";
import { ShieldAlert } from "lucide-react";
import { useHome } from "../app/settings";
import { Agent, type chat } from "../backend";
import { draftOf } from "../composer/drafts";
import { focusComposer } from "../composer/focus";
import { currentId, useChat } from "../conversation/current";
import { argsOf } from "../tools/describe";
import { Button } from "../ui/Button";
import { withTilde } from "../ui/format";
import { shortcut, useShortcut } from "../ui/keys";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { flag, visible } from "./flag";

const titles: Record<string, string> = {
  read_file: "Read this file?",
  search_files: "Search this file?",
  write_file: "Change this file?",
  patch: "Change this file?",
  open_preview: "Open this file?",
  browser_navigate: "Open this file?",
  execute_code: "Run this script?",
  hook: "Let this hook run?",
  browser_cdp: "Send this command to the browser?",
};

/** The call that is waiting: the first of its tool that has no result. */
function waitingCall({ messages }: chat.State, tool: string) {
  const at = messages.findLastIndex((m) => m.calls);
  const answered = messages.slice(at).map((m) => m.callId);
  return messages[at]?.calls?.find((call) => call.name === tool && !answered.includes(call.id));
}

/** Asks whether a call may run. It never takes the focus, so no key meant for something else can answer it. */
export function ApprovalCard({ id, approval, first }: { id: string; approval: chat.Approval; first: boolean }) {
  const { tool, command, flagged = [], paths = [], dir, reasons, onceOnly, agent } = approval;
  const home = useHome();
  const elsewhere = useChat((s) => dir && dir !== s.chat.dir);
  const call = useChat((s) => (agent ? approval.call : waitingCall(s, tool)));
  const { error, run } = useAction();
  const answer = (choice: chat.Answer["choice"]) =>
    run(() => Agent.Answer(currentId(), id, { choice }).then(focusComposer));
  useShortcut("Mod+Enter", () => first && !draftOf(currentId()).text.trim() && answer("once"));

  const title = titles[tool] ?? (command ? "Run this command?" : "Allow this?");
  return (
    <section aria-label={title} className="space-y-2.5 rounded-xl border border-accent bg-card p-3">
      <div className="flex items-start gap-2">
        <ShieldAlert className="mt-0.5 text-accent" />
        <h2 className="shrink-0 font-semibold">{title}</h2>
        <p className="ml-auto pl-4 text-right text-dim wrap-anywhere">{reasons.join("; ")}</p>
      </div>
      {agent && <p className="text-dim wrap-anywhere">For the agent that works on: {visible(agent)}</p>}
      {/* All of it is shown, however long: what is approved must have been in view. */}
      <pre className="rounded-lg bg-sidebar px-2.5 py-1.5 text-xs whitespace-pre-wrap wrap-anywhere empty:hidden">
        {command
          ? flag(command, flagged).map(({ start, text, flagged }) => (
              <span key={start} className={clsx(flagged && "text-bad")}>
                {text}
              </span>
            ))
          : visible(paths.map((path) => withTilde(path, home)).join("\n"))}
      </pre>
      {!command && call && <Arguments call={call} />}
      {elsewhere && (
        <p className="text-xs text-dim wrap-anywhere">
          {command ? "In" : "On"} <code>{visible(withTilde(dir ?? "", home))}</code>
        </p>
      )}
      <Problem>{error}</Problem>
      <div className="flex flex-wrap gap-2">
        <Button look="primary" title={first ? shortcut("Mod+Enter") : undefined} onClick={() => answer("once")}>
          Allow once
        </Button>
        {!onceOnly && (
          <>
            <Button title="Stop asking about this kind of command in this chat" onClick={() => answer("chat")}>
              For this chat
            </Button>
            <Button
              title={
                tool === "hook"
                  ? "Let it run in every chat, until /hooks revoke"
                  : "Stop asking about this kind of command, and save that in config.yaml"
              }
              onClick={() => answer("always")}
            >
              Always
            </Button>
          </>
        )}
        <Button className="ml-auto" onClick={() => answer("deny")}>
          Deny
        </Button>
      </div>
    </section>
  );
}

/** What a call that is not a command would do, such as the text that it would write. */
function Arguments({ call }: { call: chat.ToolCall }) {
  const { path: _shownAbove, ...args } = argsOf(call);
  return Object.entries(args).map(([name, value]) => (
    <div key={name} className="text-xs">
      <p className="text-dim">{name.replaceAll("_", " ")}</p>
      <pre className="rounded-lg bg-sidebar px-2.5 py-1.5 whitespace-pre-wrap wrap-anywhere">
        {visible(typeof value === "string" ? value : JSON.stringify(value, null, 2))}
      </pre>
    </div>
  ));
}
