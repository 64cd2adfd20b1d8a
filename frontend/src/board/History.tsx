import type { kanban } from "../backend";
import { openChat } from "../conversation/current";
import { Button } from "../ui/Button";
import { when } from "../ui/format";
import { Section } from "./Section";

/** A task's runs and comments, oldest first. Only the chats of the window's own profile can be opened. */
export function History({ detail, profile }: { detail: kanban.Detail; profile: string }) {
  const entries = [
    ...detail.comments.map((c) => ({
      key: `c${c.id}`,
      at: c.created_at,
      who: c.author,
      did: "commented",
      text: c.body,
      chat: "",
    })),
    ...detail.runs.map((r) => ({
      key: `r${r.id}`,
      at: r.ended_at || r.started_at,
      who: r.profile,
      did: r.outcome.replaceAll("_", " ") || "is at work",
      text: r.summary,
      chat: r.profile === profile ? r.chat : "",
    })),
  ].sort((a, b) => a.at - b.at);
  if (entries.length === 0) return null;
  return (
    <Section title="History">
      <ol className="flex flex-col gap-1.5">
        {entries.map(({ key, at, who, did, text, chat }) => (
          <li key={key} className="border-l pl-2.5">
            <p className="flex items-center gap-1 text-xs text-dim">
              {`${who} · ${did} · ${when(at * 1000)}`}
              {chat && (
                <Button look="quiet" className="h-5! underline" onClick={() => openChat(chat)}>
                  Open its chat
                </Button>
              )}
            </p>
            <p className="whitespace-pre-wrap wrap-anywhere">{text}</p>
          </li>
        ))}
      </ol>
    </Section>
  );
}
