import clsx from "clsx";
import { Check, Copy, type LucideIcon } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { host } from "../backend";

const outlined = "h-7.5 border px-3 font-medium";
const looks = {
  plain: `${outlined} bg-card enabled:hover:bg-selected`,
  primary: `${outlined} border-accent bg-accent text-page outline-offset-2 enabled:hover:opacity-90`,
  danger: `${outlined} border-bad bg-bad text-page outline-offset-2 enabled:hover:opacity-90`,
  quiet: "h-6.5 px-1.5 text-dim enabled:hover:bg-selected enabled:hover:text-ink",
};

type Props = ComponentProps<"button">;

export function Button({ look = "plain", className, ...props }: Props & { look?: keyof typeof looks }) {
  const shape = "inline-flex items-center justify-center gap-1.5 rounded-lg whitespace-nowrap disabled:opacity-50";
  return <button type="button" className={clsx(shape, looks[look], className)} {...props} />;
}

export function IconButton({ icon: Icon, label, ...props }: Props & { icon: LucideIcon; label: string }) {
  return (
    <Button look="quiet" aria-label={label} title={label} {...props}>
      <Icon className="size-3.5" />
    </Button>
  );
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await host.copy(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return <IconButton icon={copied ? Check : Copy} label={copied ? "Copied" : label} onClick={copy} />;
}
