// This runs in the page's own world, since only there can a Copy button's call be seen.
// It gives the page nothing new: Go passes the text on only just after the user's own click or key.
if (globalThis.Clipboard) {
  Clipboard.prototype.writeText = async (text) => {
    dispatchEvent(new CustomEvent("hermes-copy", { detail: String(text) }));
  };
}
