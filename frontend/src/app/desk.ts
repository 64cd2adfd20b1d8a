// What the agent may ask of the window, for as long as its chat is the one on screen.
import { useEffect } from "react";
import { type desk, host, stream } from "../backend";
import { useCurrent } from "../conversation/current";
import { tourRequests } from "../lib/tour/requests";
import { terminalRequests } from "../terminal/requests";

/** Handlers by name. What one returns, or the error that it throws, goes to the tool that asked. */
export type Requests = Record<string, (args: never) => unknown>;

const requests: Requests = {
  ...terminalRequests,
  ...tourRequests,
  windowBelow: () =>
    host.shell?.WindowBelow() ?? {
      platform: "browser",
      error: "the user is in a browser, which cannot see other windows",
    },
};

async function answer({ id, name, args }: desk.Request): Promise<desk.Reply> {
  try {
    const handler = requests[name];
    if (!handler) throw new Error(`this window is too old for ${name}`);
    return { id, result: await handler(args as never) };
  } catch (error) {
    return { id, error: error instanceof Error ? error.message : String(error) };
  }
}

export function useDesk() {
  const chat = useCurrent((s) => s.id);
  useEffect(() => {
    if (!chat) return;
    const { send, close } = stream<desk.Reply, desk.Request>("desk", {
      args: () => chat,
      message: (request) => void answer(request).then(send),
    });
    return close;
  }, [chat]);
}
