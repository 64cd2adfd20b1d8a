// The guidance that the window offers by itself.
import { useEffect, useState } from "react";
import { prefer, preference } from "../../app/preferences";
import { useSettings } from "../../app/settings";
import { focusComposer } from "../../composer/focus";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { startWelcomeTour } from "./actions";
import { bringTipsBack, rotateTips, useRetiredTips } from "./tips";

/** Shows tips in idle moments, while the settings allow it. */
export function Guides() {
  const allowed = useSettings((s) => s.info?.tips);
  useEffect(() => (allowed ? rotateTips() : undefined), [allowed]);
  return null;
}

/** A line in the first empty chat that a profile ever shows. */
export function WelcomeOffer() {
  const allowed = useSettings((s) => s.info?.ready && s.info.tours);
  const [open, setOpen] = useState(() => !preference("tour offered", false));
  const shown = allowed && open;
  useEffect(() => {
    if (shown) prefer("tour offered", true);
  }, [shown]);
  if (!shown) return null;
  function answer(accepted: boolean) {
    setOpen(false);
    focusComposer();
    if (accepted) void startWelcomeTour();
  }
  return (
    <p className="mt-4 flex flex-wrap items-center justify-center gap-x-1">
      New here?
      <Button look="quiet" className="font-medium text-accent!" onClick={() => answer(true)}>
        Take a short tour
      </Button>
      <Button look="quiet" onClick={() => answer(false)}>
        No thanks
      </Button>
    </p>
  );
}

/** For the settings' row on tips. */
export function RetiredTips() {
  const { length } = useRetiredTips();
  if (length === 0) return null;
  return (
    <Button
      look="quiet"
      onClick={({ currentTarget }) => {
        (currentTarget.nextElementSibling as HTMLElement | null)?.focus(); // the row's switch, as this button goes
        bringTipsBack();
      }}
    >
      Bring back {count(length, "tip")}
    </Button>
  );
}
