import { Play } from "lucide-react";
import { loadSettings } from "../app/settings";
import type { bridge } from "../backend";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { Placeholder, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { Connect } from "./Connect";
import { startDemo } from "./Demo";

/** What Hermes shows until it has a model to talk to. */
export default function Welcome({ info }: { info: bridge.Info }) {
  const { error, run } = useAction();
  if (info.broken) {
    return (
      <Placeholder title="The settings cannot be read">
        <Problem>{info.broken}</Problem>
        Hermes has not changed the file, and goes on once you correct it.
      </Placeholder>
    );
  }
  return (
    <div className="mx-auto flex h-fit w-full max-w-lg flex-col gap-3 px-6 pt-[10vh] pb-6">
      <img src="/icon.svg" alt="" className="size-10" />
      <h1 className="text-xl font-semibold">Welcome to Hermes</h1>
      <p className="text-base text-dim">Connect a model, hosted or on this computer.</p>
      <Problem>{info.notReady && sentence(info.notReady)}</Problem>
      <p className="flex flex-wrap items-center gap-2 text-dim">
        No key yet?
        <Button className="text-ink" onClick={() => run(startDemo)}>
          <Play className="size-3.5" /> Watch it work
        </Button>
        A fixed script drives a sample page.
      </p>
      <Problem>{error}</Problem>
      <Connect onConnected={loadSettings} />
    </div>
  );
}
