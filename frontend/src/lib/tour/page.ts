// The entry of tour-page.js, which Go runs in the isolated world of a previewed page.
import base from "driver.js/dist/driver.css?raw";
import type { tour } from "../../backend";
import ours from "./stage/bubble.css?raw";
import { perform } from "./stage/perform";

// A page that requires Trusted Types refuses innerHTML, with which driver.js labels its buttons. This world's
// prototypes are its own, so the page sees no change.
Object.defineProperty(Element.prototype, "innerHTML", {
  set(this: Element, text: string) {
    this.textContent = text;
  },
});

// Unlike a style element, a constructed sheet is not subject to the content security policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(base + ours);

const onePlace = { mark: () => () => {}, go() {} };

function hermesTour(command: tour.Command) {
  if (command.steps && !document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
  return perform(command, onePlace);
}

Object.assign(globalThis, { hermesTour });
