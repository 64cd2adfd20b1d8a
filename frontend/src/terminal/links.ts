import { WebLinksAddon } from "@xterm/addon-web-links";
import type { Terminal } from "@xterm/xterm";
import { showPane } from "../app/layout";
import { host, Preview } from "../backend";
import { currentId } from "../conversation/current";
import { attempt } from "../conversation/note";
import { mac } from "../ui/keys";

/** A server beside the shell opens in the preview, which runs on the shell's machine. */
function open(address: string) {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return;
  const url = new URL(address);
  if (["0.0.0.0", "[::]"].includes(url.hostname)) url.hostname = "localhost";
  if (!/^(localhost|.+\.localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname)) return host.openLink(url.href);
  showPane("preview");
  void attempt(Preview.Open(currentId(), url.href));
}

/** Makes web addresses clickable. */
export function addLinks(terminal: Terminal) {
  const hint = (text: string) => terminal.element?.setAttribute("title", text);
  terminal.loadAddon(
    new WebLinksAddon((event, address) => event.button === 0 && !terminal.hasSelection() && open(address)),
  );
  // A program can hide an address behind any text, even blanks, so a plain click must not follow that.
  terminal.options.linkHandler = {
    activate: (event, address) => (mac ? event.metaKey : event.ctrlKey) && open(address),
    hover: (_, address) => hint(`${mac ? "⌘" : "Ctrl"}+click to open ${address}`),
    leave: () => hint(""),
  };
}
