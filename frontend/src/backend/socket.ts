import { create } from "zustand";
import type { bridge, chat, preview } from "../../wailsjs/go/models";

type Topic = NonNullable<bridge.Frame["changed"]>;

interface Watcher {
  events(events: chat.Event[], news: string[]): void;
  failed(reason: string): void;
}

interface Viewer {
  /** Called whenever the view starts, which it does again after a lost connection. */
  started(): void;
  update(update: preview.Update): void;
  picture(frame: ArrayBuffer): void;
}

interface StreamEnd<Out> {
  /** Asked for each time the stream opens, which it does again after a lost connection. */
  args(): unknown;
  message(message: Out): void;
  /** Called if the engine ends the stream, with the reason if it failed. */
  ended?(reason?: string): void;
}

/** Whether the socket is open. It is undefined until the first attempt ends. */
export const useOnline = create<boolean | undefined>(() => undefined);

const offline = "Hermes is not connected.";
const calls = new Map<
  number,
  { request: bridge.Request; resolve(result: unknown): void; reject(error: Error): void }
>();
/** Names this page to the engine, which so knows the calls that it has already run for it. */
const page = crypto.getRandomValues(new Uint32Array(4)).join("-");
/** How long an unanswered call waits for a lost connection to come back. */
const patience = 30_000;
let givingUp: number | undefined;
const watchers = new Map<string, Watcher & { seq: number }>();
/** By chat, news that was on its way when the watch ended. The engine tells it only once, so it waits here for the next. */
const unread = new Map<string, string[]>();
const listeners: Record<Topic, (() => void)[]> = { chats: [], settings: [] };
const streams = new Map<number, { name: string } & StreamEnd<unknown>>();
let viewer: (Viewer & { chat: string }) | undefined;
let socket: WebSocket | undefined;
let lastCall = 0;

/** Opens the socket, and opens it again whenever it closes. */
export function open(address: bridge.Address, delay = 250) {
  socket = new WebSocket(address.socket, ["hermes", address.secret]);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    delay = 250;
    clearTimeout(givingUp);
    send({ hello: page });
    for (const { request } of calls.values()) send({ ...request, again: true });
    for (const id of watchers.keys()) send({ watch: id });
    for (const [id, { name, args }] of streams) send({ stream: id, open: name, data: args() });
    if (viewer) view(viewer.chat, viewer);
    useOnline.setState(true);
  };
  socket.onmessage = ({ data }) => (typeof data === "string" ? receive(JSON.parse(data)) : viewer?.picture(data));
  socket.onclose = () => {
    if (useOnline.getState()) givingUp = setTimeout(giveUp, patience);
    useOnline.setState(false);
    setTimeout(() => open(address, Math.min(delay * 2, 5000)), delay);
  };
}

function giveUp() {
  for (const { reject } of calls.values())
    reject(new Error("The connection was lost before Hermes answered, so check whether that was done."));
  calls.clear();
}

function send(request: bridge.Request): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(request));
  return true;
}

function receive(frame: bridge.Frame) {
  if (frame.changed) {
    for (const listener of listeners[frame.changed]) listener();
  } else if (frame.stream) {
    const end = streams.get(frame.stream);
    if (!frame.ended) return end?.message(frame.result);
    closeStream(frame.stream);
    end?.ended?.(frame.error);
  } else if (frame.preview) {
    if (viewer && frame.chat === viewer.chat) viewer.update(frame.preview);
  } else if (frame.chat) {
    deliver(frame.chat, frame);
  } else if (frame.id) {
    const call = calls.get(frame.id);
    calls.delete(frame.id);
    send({ got: [frame.id] });
    if (frame.error) call?.reject(new Error(frame.error));
    else call?.resolve(frame.result);
  }
}

function deliver(id: string, { events = [], error }: bridge.Frame) {
  const news = [...(unread.get(id) ?? []), ...events.flatMap((event) => event.news ?? [])];
  unread.set(id, news);
  const watcher = watchers.get(id);
  if (!watcher) return;
  if (error) return watcher.failed(error);
  for (const event of events) {
    if (!event.state && event.seq !== watcher.seq + 1) {
      // After a gap, ask once for the whole state and ignore all until it comes.
      if (!Number.isNaN(watcher.seq)) send({ watch: id });
      watcher.seq = Number.NaN;
      return;
    }
    watcher.seq = event.seq;
  }
  unread.delete(id);
  watcher.events(events, news);
}

/** Calls a service's method, named as Service.Method. It runs once, even if the connection is lost and found meanwhile. */
export function call(name: string, args: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const request = { id: ++lastCall, call: name, args };
    if (send(request)) calls.set(request.id, { request, resolve, reject });
    else reject(new Error(offline));
  });
}

/** Gives a conversation's state and then its changes, without gaps, until the returned function is called. */
export function watch(id: string, watcher: Watcher): () => void {
  watchers.set(id, { ...watcher, seq: Number.NaN });
  send({ watch: id });
  return () => {
    watchers.delete(id);
    send({ unwatch: id });
  };
}

/** Opens one of the engine's streams, which carry messages both ways and in order. Sending gives false while offline. */
export function stream<In, Out>(name: string, end: StreamEnd<Out>) {
  const id = ++lastCall;
  streams.set(id, { name, ...end });
  if (socket?.readyState === WebSocket.OPEN) send({ stream: id, open: name, data: end.args() });
  return { send: (data: In) => send({ stream: id, data }), close: () => closeStream(id) };
}

function closeStream(id: number) {
  if (streams.delete(id)) send({ stream: id, close: true });
}

/** Follows a conversation's preview, in place of any other. */
export function view(chat: string, to: Viewer) {
  viewer = { ...to, chat };
  if (send({ view: chat })) to.started();
}

/** Sends input to the preview that is being followed. Unlike calls, inputs keep their order. */
export const sendInput = (input: preview.Input) => void send({ input });

/** Calls the listener on each connection, and whenever the topic should be fetched again. */
export function onChanged(topic: Topic, listener: () => void) {
  listeners[topic].push(listener);
}
