import { ArrowUp, GitPullRequestArrow, Sparkles } from "lucide-react";
import { useState } from "react";
import type { git } from "../backend";
import { useKept } from "../conversation/kept";
import { Button, IconButton } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { pressed } from "../ui/keys";
import { Link } from "../ui/Link";
import { Busy, Problem } from "../ui/Status";
import { PullRequestDialog } from "./PullRequestDialog";
import { useJob } from "./useJob";

function whyNoPush({ hasRemote, branch, unborn }: git.Status) {
  if (!hasRemote) return "There is no remote to push to. Add one with git remote add.";
  if (!branch) return "HEAD is detached. Switch to a branch to push.";
  return unborn ? "There is no commit to push yet." : "";
}

export function CommitBox({ chat, status }: { chat: string; status: git.Status }) {
  const [message, setMessage] = useKept("commit message", "");
  const [asking, setAsking] = useState(false);
  const { running, done, link, error, start } = useJob();
  const all = status.staged.length === 0;
  const changed = status.count > 0 || status.operation === "merge";
  const ready = changed && message.trim() !== "" && status.conflicts.length === 0;
  const noPush = whyNoPush(status);

  const describe = () =>
    start({ chat, do: "describe" }, (text) => {
      setMessage(text);
      return {};
    });
  const commit = () =>
    ready &&
    start({ chat, do: all ? "commit all" : "commit", message }, (id) => {
      setMessage("");
      return { done: `Committed ${id}.` };
    });
  const push = () => start({ chat, do: "push" }, (to) => ({ done: `Pushed to ${to}.` }));
  const propose = (pullRequest: git.PullRequest, opened: () => void) =>
    start({ chat, do: "pull request", pullRequest }, (link) => {
      opened();
      return { done: "The pull request is open:", link };
    });

  return (
    <section aria-label="Commit" className="shrink-0 space-y-2 border-t p-3">
      <div className="flex items-start rounded-lg border bg-card py-0.5 pr-0.5 pl-2 focus-within:border-dim">
        <TextArea
          aria-label="Commit message"
          placeholder="Commit message"
          className="max-h-[20vh]! py-0.75 text-sm!"
          readOnly={!!running}
          value={message}
          onChange={(event) => setMessage(event.target.value)}
          onKeyDown={(event) => {
            if (!pressed(event.nativeEvent, "Mod+Enter")) return;
            event.preventDefault();
            commit();
          }}
        />
        <IconButton icon={Sparkles} label="Write the message for me" disabled={status.count === 0} onClick={describe} />
      </div>
      <div className="flex flex-wrap gap-1.5">
        <Button look={ready ? "primary" : "plain"} disabled={!ready} className="mr-auto" onClick={commit}>
          {all ? "Commit all" : "Commit staged"}
        </Button>
        <Button disabled={!!noPush} onClick={push}>
          <ArrowUp className="size-3.5 @max-sm:hidden" /> Push {status.ahead > 0 && status.ahead}
        </Button>
        <Button disabled={!!noPush || !!running} onClick={() => setAsking(true)}>
          <GitPullRequestArrow className="size-3.5 @max-sm:hidden" /> Pull request
        </Button>
      </div>
      <div aria-live="polite" className="text-xs text-dim wrap-anywhere empty:hidden">
        {running && (
          <div className="flex items-center justify-between">
            <Busy>{running.label}</Busy>
            <Button look="quiet" onClick={running.stop}>
              Stop
            </Button>
          </div>
        )}
        {done && (
          <p>
            {done} {link && <Link href={link}>{link}</Link>}
          </p>
        )}
        {noPush && <p>{noPush}</p>}
      </div>
      {error && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a hook's output may need scrolling
        <div tabIndex={0} className="max-h-28 overflow-y-auto text-xs">
          <Problem>{error}</Problem>
        </div>
      )}
      {asking && <PullRequestDialog chat={chat} status={status} onOpen={propose} onClose={() => setAsking(false)} />}
    </section>
  );
}
