import type { Element, ElementContent, Root } from "hast";

const isBlank = (node: ElementContent): boolean =>
  node.type === "element" ? node.tagName === "li" && node.children.length === 0 : !node.value.trim();

const isEmptyList = ({ tagName, children }: Element) => ["ol", "ul"].includes(tagName) && children.every(isBlank);

/** A rehype plugin. "42." and "+" are lists of one empty item to Markdown, but whoever writes them means an answer. */
export const bareMarkers = () => (root: Root, source: { toString(): string }) => {
  const visit = (parent: Root | Element) => {
    for (const node of parent.children) {
      if (node.type !== "element") continue;
      if (isEmptyList(node)) {
        const value = String(source).slice(node.position?.start.offset, node.position?.end.offset);
        Object.assign(node, { tagName: "p", properties: {}, children: [{ type: "text", value }] });
      } else visit(node);
    }
  };
  visit(root);
};
