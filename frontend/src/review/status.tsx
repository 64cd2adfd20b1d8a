import { GitBranch } from "lucide-react";
import { useCurrent } from "../conversation/current";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { showChanges } from "./actions";
import { useFollowChanges, useKnown } from "./news";

/** How many files have changed, for the pane's tab. */
export const useChangeCount = () => useKnown((s) => s.count ?? 0);

/** The chat's branch, for its header. */
export function Branch() {
  const branch = useKnown((s) => s.news?.branch);
  if (!branch) return null;
  return (
    <span title="Branch" className="hidden max-w-48 shrink-0 items-center gap-1.5 text-dim @xl:flex">
      <GitBranch className="size-3.5" />
      <span className="truncate">{branch}</span>
    </span>
  );
}

/** The branch and its changes, for the status bar. Being always there, it is what follows them. */
export function RepositoryStatus() {
  useFollowChanges(useCurrent((s) => (s.state ? s.id : "")));
  const { news, status } = useKnown();
  if (!news?.repository) return null;
  const parts = [
    status?.count && count(status.count, "change"),
    status?.ahead && `${status.ahead} to push`,
    status?.behind && `${status.behind} behind`,
  ];
  return (
    <Button look="quiet" title="Review the working tree" className="min-w-0" onClick={() => showChanges("tree")}>
      <GitBranch className="size-3" />
      <span className="flex min-w-0 whitespace-pre">
        <span className="max-w-40 truncate">{status?.branch || news.branch}</span>
        {parts.map((part) => (part ? ` · ${part}` : "")).join("")}
      </span>
    </Button>
  );
}
