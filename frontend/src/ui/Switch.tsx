import { Switch as Radix } from "radix-ui";

export function Switch(props: Radix.SwitchProps) {
  return (
    <Radix.Root
      className="h-4.5 w-8 shrink-0 rounded-full bg-dim/50 p-0.5 outline-offset-2 disabled:opacity-50 aria-checked:bg-ink"
      {...props}
    >
      <Radix.Thumb className="block size-3.5 rounded-full bg-card data-[state=checked]:translate-x-3.5 motion-safe:transition-transform" />
    </Radix.Root>
  );
}
