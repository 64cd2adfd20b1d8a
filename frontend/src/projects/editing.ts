import { create } from "zustand";
import { toggleOverlay } from "../app/overlay";
import { type chat, Projects } from "../backend";
import { openNew } from "../conversation/current";
import { attempt } from "../conversation/note";

const blank: chat.Project = { id: "", slug: "", name: "", folders: [] };

/** The project that the dialog starts from. */
export const useEditing = create(() => blank);

/** Opens the dialog on a project, which is new unless it has an id. */
export function editProject(project: Partial<chat.Project> = {}) {
  useEditing.setState({ ...blank, ...project }, true);
  toggleOverlay("project");
}

export const newChatIn = (project: chat.Project) => attempt(Projects.NewChat(project.id).then(openNew));
