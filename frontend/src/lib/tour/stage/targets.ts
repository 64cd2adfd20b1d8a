// What a tour can point at, and the best selector for each.
import type { tour } from "../../../backend";
import { find, isVisible } from "./find";

const most = 150;

const identities = ["data-tour", "id", "data-testid", "aria-label"];

/** What is worth listing even with no identity. */
const features = `a[href], button, input, select, textarea, summary, [contenteditable], h1, h2, h3, nav, header, footer,
  aside, form, table, img[alt], [role=button], [role=link], [role=tab], [role=menuitem], [role=checkbox], [role=switch]`;

const addressable = `${identities.map((name) => `[${name}]`)}, ${features}`;

/** Ids that React, Radix and their like make up, and make up anew at the next mount. */
const generated = /^(radix|headlessui|mui|ember\d|react-aria)|[:«_]r_?\w+[:»_]/;

const quoted = (value: string) => `"${value.replace(/["\\\n\r\f]/g, CSS.escape)}"`;

/** Finds selectors, and remembers how many elements each matches, as a long list repeats the same few. */
function selectors() {
  const counts = new Map<string, number>();
  function isUnique(selector: string) {
    if (!counts.has(selector)) counts.set(selector, document.querySelectorAll(selector).length);
    return counts.get(selector) === 1;
  }
  const names = (element: Element) =>
    identities.flatMap((name) => {
      const value = element.getAttribute(name);
      if (!value || value.length > 100 || (name === "id" && generated.test(value))) return [];
      return name === "id" ? `#${CSS.escape(value)}` : `[${name}=${quoted(value)}]`;
    });

  /** The anchor of a primitive is on all its instances, and means the first. */
  const stable = (element: Element) =>
    names(element).find((name) => isUnique(name) || (name.startsWith("[data-tour=") && find(name) === element));

  function positional(element: Element): string {
    const parent = element.parentElement;
    if (!parent || element === document.body) return "body";
    const step = `${CSS.escape(element.localName)}:nth-child(${[...parent.children].indexOf(element) + 1})`;
    return `${names(parent).find(isUnique) ?? positional(parent)} > ${step}`;
  }
  return { stable, positional };
}

const shownText = (element?: Element) =>
  // biome-ignore lint/performance/useDomNodeTextContent: what is hidden must be left out
  element instanceof HTMLElement && !element.isContentEditable ? element.innerText : "";

/** What a person would call an element. It is never a field's value. */
function labelOf(element: Element): string {
  const named = element.getAttribute("aria-labelledby")?.split(" ")[0];
  const label = (named && document.getElementById(named)) || (element as HTMLInputElement).labels?.[0];
  // A section is known by its heading or its text box, not by all the words in it.
  const heart = [...element.querySelectorAll("h1, h2, h3, legend, textarea")].find(isVisible);
  const texts = [
    element.getAttribute("aria-label"),
    shownText(label),
    heart && labelOf(heart),
    shownText(element),
    ...["title", "placeholder", "alt"].map((name) => element.getAttribute(name)),
  ];
  // The tool cuts it shorter, once it has masked it.
  return (texts.find((text) => text?.trim()) || element.localName).slice(0, 500).replace(/\s+/g, " ").trim();
}

function inView(element: Element) {
  const { top, right, bottom, left } = element.getBoundingClientRect();
  return bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
}

/** Lists the stable targets before the others. Of each kind, anchors come first and then what is in view. */
export function listTargets(): tour.Outcome {
  const { stable, positional } = selectors();
  const all = [...document.body.querySelectorAll(addressable)]
    .filter((element) => isVisible(element) && !element.closest(".driver-popover, [aria-hidden=true]"))
    .map((element) => {
      const own = stable(element);
      return { element, own, rank: (own ? 0 : 4) + (element.hasAttribute("data-tour") ? 0 : inView(element) ? 1 : 2) };
    })
    .filter(({ element, own }) => own || element.matches(features))
    .sort((a, b) => a.rank - b.rank);
  return {
    title: document.title,
    targets: all
      .slice(0, most)
      .map(({ element, own }) => ({ selector: own ?? positional(element), label: labelOf(element), stable: !!own })),
    note: all.length > most ? `${all.length - most} more are left out; any CSS selector works.` : undefined,
  };
}
