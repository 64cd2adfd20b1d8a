import {
  AppWindow,
  AudioLines,
  BookOpen,
  Boxes,
  Brain,
  Compass,
  History,
  MessageSquareText,
  PanelRight,
  Smile,
  SquareTerminal,
} from "lucide-react";
import type { Args, Phrase } from "./describe";

/** The three forms of a verb, each with the same words after it. */
const forms = (verbs: Phrase["verbs"], rest = "") => verbs.map((verb) => `${verb} ${rest}`.trim()) as Phrase["verbs"];

const reading: Phrase["verbs"] = ["Reading", "Read", "read"];
const showing: Phrase["verbs"] = ["Showing", "Showed", "show"];

function tour({ action, title }: Args): Phrase {
  if (action === "targets") return { icon: Compass, verbs: forms(reading, "what is on screen") };
  if (action === "stop") return { icon: Compass, verbs: forms(["Ending", "Ended", "end"], "the tour") };
  return { icon: Compass, verbs: forms(showing, action === "start" ? "a tour" : "a step of a tour"), subject: title };
}

function skillVerbs(action: unknown): Phrase["verbs"] {
  if (action === "create") return ["Writing", "Wrote", "write"];
  return action === "delete" ? ["Removing", "Removed", "remove"] : ["Improving", "Improved", "improve"];
}

/** The tools of the window, of projects and of what Hermes learns. */
export const desktopPhrases: Record<string, (args: Args) => Phrase> = {
  read_terminal: () => ({ icon: SquareTerminal, verbs: forms(reading, "your terminal") }),
  close_terminal: (a) => ({
    icon: SquareTerminal,
    verbs: forms(["Closing", "Closed", "close"], "the tab of"),
    subject: a.process_id,
  }),
  focus_pane: (a) => ({ icon: PanelRight, verbs: forms(showing, "the pane"), subject: a.pane }),
  read_window_below: () => ({ icon: AppWindow, verbs: forms(["Naming", "Named", "name"], "the window behind Hermes") }),
  react_to_message: (a) => ({
    icon: Smile,
    verbs: a.emoji
      ? forms(["Reacting", "Reacted", "react"], "with")
      : forms(["Taking", "Took", "take"], "back a reaction"),
    subject: a.emoji,
  }),
  memory: (a) => ({
    icon: Brain,
    verbs: forms(["Updating", "Updated", "update"], a.target === "user" ? "what it knows of you" : "its notes"),
    subject: a.content,
  }),
  skills_list: (a) => ({
    icon: BookOpen,
    verbs: a.query
      ? forms(["Searching", "Searched", "search"], "the skills for")
      : forms(reading, "the list of skills"),
    subject: a.query,
  }),
  skill_view: (a) => ({
    icon: BookOpen,
    verbs: forms(reading, "the skill"),
    subject: a.file_path ? `${a.name}/${a.file_path}` : a.name,
  }),
  skill_manage: (a) => ({ icon: BookOpen, verbs: forms(skillVerbs(a.action), "the skill"), subject: a.name }),
  session_search: (a) => ({
    icon: History,
    verbs: a.query
      ? forms(["Searching", "Searched", "search"], "past chats for")
      : forms(reading, a.session_id ? "a past chat" : "the list of past chats"),
    subject: a.query,
  }),
  text_to_speech: (a) => ({
    icon: AudioLines,
    verbs: forms(["Recording", "Recorded", "record"], "speech"),
    subject: a.output_path,
  }),
  tour,
  tip: () => ({ icon: MessageSquareText, verbs: forms(showing, "a tip") }),
  project_list: () => ({ icon: Boxes, verbs: forms(["Listing", "Listed", "list"], "the projects") }),
  project_create: (a) => ({ icon: Boxes, verbs: forms(["Making", "Made", "make"], "the project"), subject: a.name }),
  project_switch: (a) => ({
    icon: Boxes,
    verbs: forms(["Moving", "Moved", "move"], "this chat to"),
    subject: a.project,
  }),
};
