import { SquareKanban } from "lucide-react";
import type { Args, Phrase } from "./describe";

const phrase =
  (...verbs: Phrase["verbs"]) =>
  (a: Args): Phrase => ({ icon: SquareKanban, verbs, subject: a.title ?? a.task_id ?? a.child_id });

const attach = phrase("Attaching a file to", "Attached a file to", "attach a file to");

export const boardPhrases = {
  kanban_show: phrase("Reading the task", "Read the task", "read the task"),
  kanban_list: phrase("Listing the tasks", "Listed the tasks", "list the tasks"),
  kanban_create: phrase("Adding the task", "Added the task", "add the task"),
  kanban_complete: phrase("Completing the task", "Completed the task", "complete the task"),
  kanban_block: phrase("Blocking the task", "Blocked the task", "block the task"),
  kanban_unblock: phrase("Unblocking the task", "Unblocked the task", "unblock the task"),
  kanban_request_review: phrase("Handing in the task", "Handed in the task", "hand in the task"),
  kanban_request_changes: phrase("Sending back the task", "Sent back the task", "send back the task"),
  kanban_heartbeat: phrase("Reporting on the task", "Reported on the task", "report on the task"),
  kanban_comment: phrase("Commenting on the task", "Commented on the task", "comment on the task"),
  kanban_link: phrase("Linking the task", "Linked the task", "link the task"),
  kanban_attach: attach,
  kanban_attach_url: attach,
  kanban_attachments: phrase("Listing the files of", "Listed the files of", "list the files of"),
};
