// The preview of the chat that is on screen. Other chats keep their tabs, and never open the pane.
import { useEffect } from "react";
import { create } from "zustand";
import { type browser, host, type preview, sendInput, view } from "../backend";
import { currentId, useCurrent } from "../conversation/current";
import { sentence } from "../ui/format";
import { receivePicture } from "./picture";

export type Device = "fit" | "phone" | "tablet";

interface Pane extends Omit<preview.Update, "copied"> {
  open: boolean;
  device: Device;
  console?: boolean;
  /** The user is pointing out an element. */
  picking?: boolean;
  /** What the user's last action came to, if that needs saying. */
  note?: string;
}

export const usePane = create<Pane>(() => ({ open: false, device: "fit" }));

export const activeTab = ({ state }: Pane) => state?.tabs.find((tab) => tab.id === state.active);

/** The chats whose pane the user has closed over open tabs. */
const closed = new Set<string>();

export function setOpen(open: boolean) {
  closed[open ? "delete" : "add"](currentId());
  usePane.setState({ open });
}

let viewport: browser.Viewport | undefined;

/** Says what size pages should have, or that none can be seen. */
export function setViewport(to: browser.Viewport | undefined) {
  viewport = to;
  reportView();
}

const reportView = () =>
  sendInput({ view: { viewport: document.hidden ? undefined : viewport, scale: devicePixelRatio } });

/** Whether the user is at work in a pane that the preview would replace. */
const working = () => !!document.activeElement?.closest('[data-pane="files"], [data-pane="review"]');

function update({ copied, state, ...passing }: preview.Update) {
  if (copied) void host.copy(copied);
  const before = usePane.getState();
  if (!state) return usePane.setState(passing);

  const tab = activeTab({ ...before, state });
  const isNew = before.state ? !before.state.tabs.some(({ id }) => id === tab?.id) : !closed.has(currentId());
  const emptied = !tab && (before.state?.tabs.length ?? 0) > 0;
  const moved = tab?.id !== activeTab(before)?.id || tab?.url !== activeTab(before)?.url;
  usePane.setState({
    state,
    open: tab && isNew && !working() ? true : before.open && !emptied,
    ...(moved && { popup: undefined, element: undefined, note: undefined }),
    ...(state.driver !== "agent" && { cue: undefined }),
  });
}

export function useFollowPreview() {
  const id = useCurrent((s) => s.id);
  useEffect(() => {
    if (!id) return;
    viewport = undefined;
    usePane.setState(({ device }) => ({ open: false, device }), true);
    view(id, { started: reportView, update, picture: receivePicture });
    document.addEventListener("visibilitychange", reportView);
    return () => document.removeEventListener("visibilitychange", reportView);
  }, [id]);
}

/** Calls one of Preview's methods for the open chat, and shows in the pane why it failed. */
export async function act<A extends unknown[], R>(method: (chat: string, ...args: A) => Promise<R>, ...args: A) {
  usePane.setState({ note: undefined });
  try {
    return await method(currentId(), ...args);
  } catch (error) {
    usePane.setState({ note: sentence(error) });
  }
}
