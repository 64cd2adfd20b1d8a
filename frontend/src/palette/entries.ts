import { actions } from "../app/actions";
import { toggleOverlay } from "../app/overlay";
import { useSettings } from "../app/settings";
import { setTheme } from "../app/theme";
import { Agent, type command, host, Sessions } from "../backend";
import { useChats } from "../chats/list";
import { beginCommand } from "../composer/submit";
import { currentId, openChat, useCurrent } from "../conversation/current";
import { attempt } from "../conversation/note";
import { newChatIn } from "../projects/editing";
import { findableSettings } from "../settings/actions";
import { baseName, when } from "../ui/format";
import { shortcut } from "../ui/keys";

export interface Entry {
  group: string;
  label: string;
  hint?: string;
  /** It is listed before anything is typed. */
  first?: boolean;
  run(): unknown;
}

const inGroup = (group: string, entries: Omit<Entry, "group">[]) => entries.map((entry) => ({ ...entry, group }));

/** A command is only typed, since many take arguments and some cannot be undone. */
const typed = ({ name, summary }: command.Command) => ({
  label: `/${name}`,
  hint: summary,
  run: () => beginCommand(currentId(), name),
});

/** What can be offered at once. */
export function atHand(): Entry[] {
  const { commands } = useSettings.getState();
  return [
    ...inGroup("Actions", [
      ...actions.map(({ label, keys, run }) => ({ label, hint: keys && shortcut(keys), run, first: true })),
      ...(["light", "dark", "system"] as const).map((to) => ({
        label: `Use the ${to} theme`,
        run: () => setTheme(to),
      })),
      ...(host.shell ? [{ label: "Work on another machine", run: () => toggleOverlay("machine") }] : []),
    ]),
    ...inGroup(
      "Projects",
      useChats.getState().projects.map((p) => ({ label: `New chat in ${p.name}`, run: () => newChatIn(p) })),
    ),
    ...inGroup("Commands", commands.map(typed)),
  ];
}

/** What has to be fetched. Each is offered as it comes. */
export const fetched: (() => Promise<Entry[]>)[] = [
  async () =>
    inGroup(
      "Chats",
      (await Sessions.List(2000)).map(({ chat, preview }, i) => ({
        label: chat.title || preview || "Untitled",
        hint: `${baseName(chat.dir)} · ${when(chat.updated)}`,
        first: i < 5,
        run: () => openChat(chat.id),
      })),
    ),
  async () => inGroup("Skills", (await Agent.SkillCommands(useCurrent.getState().state?.chat.dir ?? "")).map(typed)),
  async () => inGroup("Settings", await findableSettings()),
  async () => {
    const shell = host.remote ? undefined : host.shell;
    const others = (await shell?.Profiles())?.filter((name) => name !== useSettings.getState().info?.profile) ?? [];
    return inGroup(
      "Profiles",
      others.map((name) => ({
        label: `Open the profile ${name}`,
        run: () => shell && attempt(shell.OpenProfile(name)),
      })),
    );
  },
];
