import clsx from "clsx";
import { tints } from "./diff";

/** Text that has unified diffs in it, such as the answer of /diff. */
export function DiffText({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: with the focus on it, the arrows scroll
    <div tabIndex={0} className="font-mono text-xs [font-variant-ligatures:none] [tab-size:4]">
      {text.split("\n").map((line, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines hold no state
        <div key={i} className={clsx("min-h-lh", tints[line[0] as keyof typeof tints])}>
          {line}
        </div>
      ))}
    </div>
  );
}
