import { type bridge, stream, useOnline } from "../backend";
import { useKept } from "../conversation/kept";
import { sentence } from "../ui/format";
import { refresh } from "./news";

interface Job {
  running?: { label: string; stop(): void };
  done?: string;
  link?: string;
  error?: string;
}

const labels: Record<bridge.GitJob["do"], string> = {
  describe: "Writing a message",
  commit: "Committing",
  "commit all": "Committing",
  push: "Pushing",
  "pull request": "Opening a pull request",
};

const none: Job = {};

/** The chat's latest commit, push or the like, which goes on while the pane shows something else. */
export function useJob() {
  const [job, setJob] = useKept("git job", none);

  function start(request: bridge.GitJob, finish: (result: string) => Job) {
    if (job.running) return;
    if (!useOnline.getState()) return setJob({ error: "Hermes is not connected." });
    const unsent = [request]; // a new connection must not run it again
    let result = "";
    const { close } = stream<never, string>("git", {
      args: () => unsent.pop() ?? null,
      message: (text) => {
        result = text;
      },
      ended: (reason) => end(reason ? { error: sentence(reason) } : finish(result)),
    });
    function end(outcome: Job) {
      close();
      setJob(outcome);
      refresh();
    }
    setJob({ running: { label: labels[request.do], stop: () => end({ done: "Stopped." }) } });
  }

  return { ...job, start };
}
