/** The document's address and its HTML as it now stands, with what shadow trees show put in place. */
function renderedPage() {
  // Copies in a document without a window neither load anything nor run.
  const inert = document.implementation.createHTMLDocument();
  /** @type {(node: Node) => Node} */
  const copy = (node) => {
    const made = inert.importNode(node);
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const holder = (node instanceof Element && node.shadowRoot) || node;
    for (const child of slotted.length > 0 ? slotted : holder.childNodes) made.appendChild(copy(child));
    if (node instanceof Element && made instanceof Element && getComputedStyle(node).display === "none") {
      made.setAttribute("hidden", "");
    }
    return made;
  };
  return { url: location.href, html: /** @type {Element} */ (copy(document.documentElement)).outerHTML };
}
