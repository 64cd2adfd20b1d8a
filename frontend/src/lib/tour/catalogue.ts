// The words of the window's own tour and tips.
import { shortcut } from "../../ui/keys";
import type { TourStep } from ".";

const at = (anchor: string) => `[data-tour="${anchor}"]`;

export const welcome: TourStep[] = [
  {
    pane: "chat",
    selector: at("composer"),
    side: "top",
    title: "Ask for anything",
    text: "Hermes reads, edits and runs things in this chat's folder. Type / for commands, or @ to mention a file.",
  },
  {
    pane: "files",
    selector: at("panes"),
    title: "Watch the work",
    text: "Pages, your files and what Hermes changed open beside the chat, and so does a terminal.",
  },
  {
    selector: at("approvals"),
    side: "top",
    title: "Stay in charge",
    text: "Choose here when Hermes has to ask before it runs a command.",
  },
  {
    pane: "sessions",
    selector: at("search"),
    side: "right",
    title: "Find the rest",
    text: `${shortcut("Mod+K")} finds any chat, setting or action. You can also ask Hermes to show you where something is.`,
  },
];

const tip = (anchor: string, side: TourStep["side"], text: string) => ({
  id: anchor,
  selector: at(anchor),
  side,
  text,
});

/** In the order in which they are shown. An id is remembered once its tip is retired, so it never changes. */
export const tips = [
  tip("model", "top", "This name is a button. Change the model at any point of a chat."),
  tip("search", "right", `${shortcut("Mod+K")} finds chats, settings and actions by a few of their letters.`),
  tip("composer", "top", "Type @ to mention a file, or press ↑ to get an earlier message back."),
  tip("approvals", "top", "Asked too often, or too seldom? Change when Hermes needs your approval."),
  tip("artifacts", "right", "The images, files and links from all your chats are collected here."),
  tip("effort", "top", "Less effort answers sooner and costs less. More helps with hard problems."),
  tip("new-project", "right", "A project keeps several folders and their chats together."),
];
