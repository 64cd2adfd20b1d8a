import { loadSettings } from "../app/settings";
import type { bridge } from "../backend";
import { sentence } from "../ui/format";
import { Placeholder, Problem } from "../ui/Status";
import { Connect } from "./Connect";

/** What Hermes shows until it has a model to talk to. */
export function Welcome({ info }: { info: bridge.Info }) {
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
      <Connect onConnected={loadSettings} />
    </div>
  );
}
