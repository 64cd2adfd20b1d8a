import { type ControlProps, Typed } from "./controls";

/** A key for .env. It can be typed and replaced, but is never shown. Only Reset removes it. */
export function Secret({ field, set, ...rest }: ControlProps) {
  const { changed, inherited } = rest.page.entries[field.key] ?? {};
  const blank = changed ? "Saved in .env" : inherited ? "Set in the environment" : "Paste it here";
  return <Typed {...rest} field={{ ...field, blank }} set={async (value) => !value.text?.trim() || set(value)} />;
}
