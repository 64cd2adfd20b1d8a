import type { MouseEvent, ReactNode } from "react";
import { host } from "../backend";

/** A link that opens in the user's browser. Anything but a web or mail address stays plain text. */
export function Link({ href = "", children }: { href?: string; children?: ReactNode }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  function open(event: MouseEvent) {
    event.preventDefault();
    if (event.button < 2) host.openLink(href);
  }
  return (
    <a
      href={href}
      title={href}
      className="underline decoration-dim underline-offset-2"
      onClick={open}
      onAuxClick={open}
      // The webview's own menu offers to open the link in place.
      onContextMenu={(event) => event.preventDefault()}
    >
      {children}
    </a>
  );
}
