import { useCallback } from "react";
import { type git, Review } from "../backend";
import { useKept } from "../conversation/kept";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input, TextArea } from "../ui/Field";
import { count } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { Link } from "../ui/Link";
import { useLatest } from "./latest";

interface Props {
  chat: string;
  status: git.Status;
  onOpen(request: git.PullRequest, opened: () => void): void;
  onClose(): void;
}

const blank: Partial<git.PullRequest> = {};

export function PullRequestDialog(props: Props) {
  if (props.status.hasGH) return <Form {...props} />;
  return (
    <Dialog title="Pull requests need gh" onClose={props.onClose}>
      <p className="text-dim">
        Install the GitHub CLI from <Link href="https://cli.github.com">cli.github.com</Link> and run{" "}
        <code className="text-xs text-ink">gh auth login</code>. Pushing works without it.
      </p>
      <Button className="self-end" onClick={props.onClose}>
        Close
      </Button>
    </Dialog>
  );
}

function Form({ chat, status, onOpen, onClose }: Props) {
  // What was typed is kept until a request is open, so that a failure loses nothing.
  const [typed, setTyped] = useKept("pull request", blank);
  const { value: subject = "" } = useLatest(useCallback(() => Review.Subject(chat), [chat]));
  const { title = subject, body = "", draft = false, branch = "" } = typed;
  const ready = title.trim() !== "" && (!status.trunk || branch.trim() !== "");

  function open() {
    if (!ready) return;
    onOpen({ title, body, draft, branch: status.trunk ? branch : "" }, () => setTyped(blank));
    onClose();
  }

  return (
    <Dialog title="Open a pull request" onClose={onClose}>
      <p className="text-dim wrap-anywhere">
        {status.trunk
          ? `You are on ${status.branch}, so its commits are pushed as a new branch.`
          : `${status.branch} is pushed first.`}{" "}
        {status.count > 0 && `The changes to ${count(status.count, "file")} are not committed, and stay here.`}
      </p>
      {status.trunk && (
        <Labelled label="New branch">
          <Input value={branch} onChange={(e) => setTyped({ ...typed, branch: e.target.value })} onEnter={open} />
        </Labelled>
      )}
      <Labelled label="Title">
        <Input value={title} onChange={(e) => setTyped({ ...typed, title: e.target.value })} onEnter={open} />
      </Labelled>
      <Labelled label="Description">
        <TextArea
          className="min-h-20 rounded-lg border bg-card px-2 py-1 text-sm! focus:border-dim"
          value={body}
          onChange={(e) => setTyped({ ...typed, body: e.target.value })}
        />
      </Labelled>
      <div className="flex items-center gap-2">
        <label className="flex flex-1 items-center gap-2">
          <input
            type="checkbox"
            className="accent-ink"
            checked={draft}
            onChange={(e) => setTyped({ ...typed, draft: e.target.checked })}
          />
          Draft
        </label>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" disabled={!ready} onClick={open}>
          Push and open
        </Button>
      </div>
    </Dialog>
  );
}
