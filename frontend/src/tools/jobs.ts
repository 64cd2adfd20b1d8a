import { CalendarClock } from "lucide-react";
import type { Args, Phrase } from "./describe";

const verbs = new Map<unknown, Phrase["verbs"]>([
  ["create", ["Scheduling", "Scheduled", "schedule"]],
  ["update", ["Changing the job", "Changed the job", "change the job"]],
  ["pause", ["Pausing the job", "Paused the job", "pause the job"]],
  ["resume", ["Resuming the job", "Resumed the job", "resume the job"]],
  ["run", ["Running the job", "Ran the job", "run the job"]],
  ["remove", ["Removing the job", "Removed the job", "remove the job"]],
]);

export const jobPhrase = (a: Args): Phrase => ({
  icon: CalendarClock,
  verbs: verbs.get(a.action) ?? ["Looking at the jobs", "Looked at the jobs", "look at the jobs"],
  subject: a.job_id ?? a.name ?? a.prompt,
});
