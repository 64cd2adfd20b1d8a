import { TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOnline } from "../backend";
import { Offline } from "../status/Machine";
import { IconButton } from "../ui/Button";
import { useSettings } from "./settings";

/** What is wrong with Hermes as a whole, above whichever chat is open. */
export function Banners() {
  const online = useOnline();
  const info = useSettings((s) => s.info);
  const [dismissed, setDismissed] = useState("");
  const warnings = info?.warnings?.join("\n");
  return (
    <>
      {!online && (
        <Banner>
          The connection to Hermes is lost. <Offline />
        </Banner>
      )}
      {info?.broken && (
        <Banner>{`${info.broken}\nHermes has not changed the file, and goes on once you correct it.`}</Banner>
      )}
      {warnings && warnings !== dismissed && <Banner onDismiss={() => setDismissed(warnings)}>{warnings}</Banner>}
    </>
  );
}

function Banner({ children, onDismiss }: { children: ReactNode; onDismiss?(): void }) {
  return (
    <div role="alert" className="flex items-start gap-2 border-b bg-card px-4 py-2">
      <TriangleAlert className="mt-0.5 text-accent" />
      <p className="line-clamp-6 flex-1 whitespace-pre-wrap wrap-anywhere">{children}</p>
      {onDismiss && <IconButton icon={X} label="Dismiss" className="-my-0.5" onClick={onDismiss} />}
    </div>
  );
}
