import { callsNeedSocket, type config } from "../backend";

export type Field = Omit<config.Field, "type"> & { type: config.Field["type"] | "theme" };

export interface Section extends Omit<config.Section, "groups"> {
  groups: { label: string; fields: Field[] }[];
}

const theme: Field = {
  key: "theme",
  type: "theme",
  label: "Theme",
  help: "Light or dark colours. It is kept by this window, not in config.yaml.",
};

/** The sections of config.yaml, with the window's own settings added. A dashboard has no desktop. */
export const withOwn = (sections: config.Section[]): Section[] =>
  sections
    .filter((s) => s.id !== "desktop" || !callsNeedSocket())
    .map((s) => (s.id === "appearance" ? { ...s, groups: [{ label: "", fields: [theme] }, ...s.groups] } : s));

/** The fields that have every word of the query, in a group for each section. */
export function search(sections: Section[], query: string, more: (field: Field) => string): Section["groups"] {
  const words = query.toLowerCase().split(/\s+/);
  return sections
    .map((section) => ({
      label: section.label,
      fields: section.groups.flatMap((group) =>
        group.fields.filter((field) => {
          const text = [section.label, group.label, field.label, field.help, field.key, more(field)].join(" ");
          return words.every((word) => text.toLowerCase().includes(word));
        }),
      ),
    }))
    .filter(({ fields }) => fields.length > 0);
}
