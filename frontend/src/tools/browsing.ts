// The words for the preview's and the browser's tools, which are two faces of the same actions.
import {
  ArrowLeft,
  ArrowRight,
  Camera,
  Globe,
  Highlighter,
  Hourglass,
  Keyboard,
  ListChecks,
  MessageSquare,
  MousePointerClick,
  MoveVertical,
  RotateCw,
  ScanText,
  SquareCode,
  Upload,
  X,
} from "lucide-react";
import type { Args, Phrase } from "./describe";

type Words = [icon: Phrase["icon"], doing: string, done: string, plain: string, object?: string];

const actions = {
  open: [Globe, "Opening", "Opened", "open"],
  close: [X, "Closing", "Closed", "close", "the preview"],
  read: [ScanText, "Reading", "Read", "read", "the page"],
  elements: [ListChecks, "Looking over", "Looked over", "look over", "the page"],
  click: [MousePointerClick, "Clicking", "Clicked", "click"],
  double_click: [MousePointerClick, "Double-clicking", "Double-clicked", "double-click"],
  right_click: [MousePointerClick, "Right-clicking", "Right-clicked", "right-click"],
  hover: [MousePointerClick, "Pointing at", "Pointed at", "point at"],
  drag: [MousePointerClick, "Dragging", "Dragged", "drag"],
  type: [Keyboard, "Filling in", "Filled in", "fill in"],
  press: [Keyboard, "Pressing", "Pressed", "press"],
  scroll: [MoveVertical, "Scrolling", "Scrolled", "scroll"],
  upload: [Upload, "Uploading to", "Uploaded to", "upload to"],
  wait: [Hourglass, "Waiting for", "Waited for", "wait for", "the page"],
  accept: [MessageSquare, "Accepting", "Accepted", "accept", "the dialog"],
  dismiss: [MessageSquare, "Dismissing", "Dismissed", "dismiss", "the dialog"],
  back: [ArrowLeft, "Going", "Went", "go", "back"],
  forward: [ArrowRight, "Going", "Went", "go", "forward"],
  reload: [RotateCw, "Reloading", "Reloaded", "reload", "the page"],
  strobe: [Highlighter, "Pointing out", "Pointed out", "point out"],
  mark: [Highlighter, "Marking", "Marked", "mark"],
  unmark: [Highlighter, "Clearing", "Cleared", "clear", "marks"],
  console: [SquareCode, "Reading", "Read", "read", "the console"],
  script: [SquareCode, "Running in the page", "Ran in the page", "run in the page"],
  images: [Camera, "Listing", "Listed", "list", "the page's images"],
  vision: [Camera, "Looking at", "Looked at", "look at", "the page"],
  cdp: [SquareCode, "Sending the browser", "Sent the browser", "send the browser"],
} satisfies Record<string, Words>;

function phrase(action: unknown, subject?: unknown): Phrase {
  const [icon, doing, done, plain, object]: Words =
    Object.entries(actions).find(([name]) => name === action)?.[1] ?? actions.elements;
  const rest = object ? ` ${object}` : "";
  return { icon, verbs: [doing + rest, done + rest, plain + rest], subject };
}

export const browserPhrases: Record<string, (args: Args) => Phrase> = {
  open_preview: (a) => phrase(a.action ?? "open", a.url),
  close_preview: (a) => phrase("close", a.url),
  read_preview: () => phrase("read"),
  drive_preview: (a) => phrase(a.action, a.key || a.ref || a.selector),
  annotate_preview: (a) =>
    phrase(a.action === "remove" || a.action === "clear" ? "unmark" : "mark", a.ref || a.selector),
  browser_navigate: (a) => phrase("open", a.url),
  browser_snapshot: () => phrase("elements"),
  browser_click: (a) => phrase(a.action ?? "click", a.ref),
  browser_type: (a) => phrase("type", a.ref),
  browser_scroll: (a) => phrase("scroll", a.direction),
  browser_press: (a) => phrase("press", a.key),
  browser_back: () => phrase("back"),
  browser_dialog: (a) => phrase(a.action),
  browser_console: (a) => phrase(a.expression ? "script" : "console", a.expression),
  browser_get_images: () => phrase("images"),
  browser_vision: () => phrase("vision"),
  browser_cdp: (a) => phrase("cdp", a.method),
};
