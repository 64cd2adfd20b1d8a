import { MessageSquareText, Square } from "lucide-react";
import { useState } from "react";
import type { chat } from "../backend";
import { focusComposer } from "../composer/focus";
import { runCommand } from "../composer/submit";
import { openChat, useChat } from "../conversation/current";
import { Button, IconButton } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { count } from "../ui/format";
import { Spinner } from "../ui/Status";

/** The agents that work for this chat, each of which can be opened, steered or stopped. */
export function Agents() {
  const agents = useChat((s) => s.activity.agents);
  if (!agents?.length) return null;
  // Half of a row shows that there are more.
  return (
    <ul aria-label="Agents at work" className="max-h-36 overflow-y-auto">
      {agents.map((agent) => (
        <AgentRow key={agent.id} agent={agent} />
      ))}
    </ul>
  );
}

function AgentRow({ agent: { id, goal, steps, doing } }: { agent: chat.Agent }) {
  const [note, setNote] = useState<string>();
  function close() {
    setNote(undefined);
    focusComposer();
  }
  const send = async () => note?.trim() && (await runCommand(`/agents steer ${id} ${note}`, { show: true })) && close();
  return (
    <li>
      <div className="flex h-8 items-center gap-1 pr-1 pl-3">
        <Spinner label="At work" />
        <button
          type="button"
          title="Open its chat"
          className="ml-1 max-w-1/2 shrink-0 truncate hover:underline"
          onClick={() => openChat(id)}
        >
          {goal}
        </button>
        <code className="flex-1 truncate px-1 text-xs text-dim">{doing}</code>
        <span className="shrink-0 text-xs text-dim">{count(steps, "step")}</span>
        <IconButton icon={MessageSquareText} label="Give it a note" onClick={() => setNote(note ?? "")} />
        <IconButton icon={Square} label="Stop this agent" onClick={() => runCommand(`/agents stop ${id}`)} />
      </div>
      {note !== undefined && (
        <div className="flex items-end gap-2 pr-2 pb-2 pl-9">
          <TextArea
            autoFocus
            aria-label="Note for the agent"
            placeholder="It reads this after its current step"
            className="self-center"
            value={note}
            onChange={(event) => setNote(event.target.value)}
            onEnter={send}
            onEscape={close}
          />
          <Button onClick={close}>Cancel</Button>
          <Button onClick={send}>Send</Button>
        </div>
      )}
    </li>
  );
}

/** Links from a call of delegate_task to the chats of its subagents. */
export function AgentLinks({ agents }: { agents: chat.Agent[] }) {
  return (
    <ul aria-label="Subagents" className="border-t py-1">
      {agents.map(({ id, goal }) => (
        <li key={id} className="flex px-3 py-0.5 pl-9">
          <button type="button" title="Open its chat" className="truncate hover:underline" onClick={() => openChat(id)}>
            {goal}
          </button>
        </li>
      ))}
    </ul>
  );
}

/** In an agent's own chat, the way back to the one that it works for. */
export function ToParent() {
  const parent = useChat((s) => s.chat.parent);
  if (!parent) return null;
  return (
    <Button className="shrink-0" onClick={() => openChat(parent)}>
      Back to the main chat
    </Button>
  );
}
