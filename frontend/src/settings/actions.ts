import { navigate } from "../app/route";
import { Settings } from "../backend";

/** Every setting, for the palette. Running one opens its section and gives it the keyboard. */
export async function findableSettings(): Promise<{ label: string; hint: string; run(): void }[]> {
  const [{ withOwn }, sections] = await Promise.all([import("./schema"), Settings.Schema()]);
  return withOwn(sections).flatMap((section) =>
    section.groups
      .flatMap((group) => group.fields)
      .map(({ key, label }) => ({
        label,
        hint: `${section.label} · ${key}`,
        run: () => navigate(`/settings/${section.id}/${key}`),
      })),
  );
}
