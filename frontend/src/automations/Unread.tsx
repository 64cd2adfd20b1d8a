import { Automations } from "../backend";
import { useFollowed } from "./useFollowed";

export const useUnread = () => useFollowed(Automations.Unread).value ?? 0;

/** The number of results that wait in the inbox, if any do. */
export function Unread() {
  const unread = useUnread();
  if (!unread) return null;
  return (
    <span className="rounded-full bg-accent px-1.5 text-[11px] font-semibold text-page">
      {unread}
      <span className="sr-only"> unread</span>
    </span>
  );
}
