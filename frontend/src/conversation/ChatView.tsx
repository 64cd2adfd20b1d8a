import { type ReactNode, useEffect } from "react";
import { ToParent } from "../agents/Agents";
import { useHome } from "../app/settings";
import { host } from "../backend";
import { useChats } from "../chats/list";
import { WelcomeOffer } from "../lib/tour/Guides";
import { PaneToggle } from "../preview/PaneToggle";
import { Branch } from "../review/status";
import { Button } from "../ui/Button";
import { withTilde } from "../ui/format";
import { onDemand } from "../ui/onDemand";
import { Placeholder } from "../ui/Status";
import { Announcer } from "./Announcer";
import { newChat, useChat, useCurrent } from "./current";
import { chooseFolder, FolderDialog } from "./FolderDialog";

export const Transcript = onDemand(() => import("../transcript/Transcript"));

export function ChatView({ footer, previewOnly }: { footer: ReactNode; previewOnly?: boolean }) {
  const id = useCurrent((s) => s.id);
  const error = useCurrent((s) => s.error);
  const loaded = useCurrent((s) => s.state !== undefined);
  const empty = useChat((s) => s.messages.length === 0 && !s.before);
  const listed = useChats((s) => s.entries?.find((entry) => entry.chat.id === id)?.preview);
  const title = useChat(
    (s) => s.chat.title || (s.before ? listed : s.messages[0]?.text)?.slice(0, 80).split("\n")[0] || "New chat",
  );
  const needed = useChats((s) => s.entries?.some((entry) => entry.status === "waiting"));
  const dir = withTilde(
    useChat((s) => s.chat.dir ?? ""),
    useHome(),
  );
  // The dot shows in the task bar that some chat is waiting, without taking the focus.
  useEffect(() => host.setTitle(`${needed ? "● " : ""}${loaded ? `${title} - ` : ""}Hermes`), [needed, loaded, title]);

  return (
    <>
      <header className="flex h-10.25 shrink-0 items-center gap-2 border-b px-4">
        <h1 className="truncate font-semibold">{loaded ? title : "Hermes"}</h1>
        <span className="mr-auto max-w-2/5 shrink-0 truncate text-dim">{dir}</span>
        <ToParent />
        <Branch />
        <PaneToggle previewOnly={previewOnly} />
      </header>
      <div tabIndex={-1} className="relative flex min-h-0 flex-1 outline-none">
        {error && (
          <Placeholder title="This chat could not be opened">
            {error}
            <Button onClick={() => newChat()}>Start a new chat</Button>
          </Placeholder>
        )}
        {loaded && empty && (
          <Placeholder title="What shall we work on?">
            <p>
              Hermes can read, edit and run things in <code className="text-xs text-ink">{dir}</code>.
            </p>
            <Button className="mt-1 text-ink" onClick={chooseFolder}>
              Choose another folder
            </Button>
            <WelcomeOffer />
          </Placeholder>
        )}
        {!empty && <Transcript key={id} />}
      </div>
      <div className="column pb-4">{footer}</div>
      <Announcer key={id} />
      <FolderDialog />
    </>
  );
}
