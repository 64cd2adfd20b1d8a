import type { ITheme } from "@xterm/xterm";

export const font = {
  fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace',
  fontSize: 12,
  lineHeight: 1.15,
};

/** xterm.js measures its font once, so that must have loaded first. */
export const fontLoaded = () => document.fonts.load(`${font.fontSize}px ${font.fontFamily}`).catch(() => {});

/** Guesses a new shell's size. It errs on the narrow side, where a first prompt does not wrap. */
export function sizeToFill(pane: Element | null) {
  const columns = Math.floor((pane?.clientWidth ?? 0) / 8.5);
  return { columns: columns || 32, rows: 12 };
}

/** Each of the sixteen colours, on a light page and on a dark one. */
const palette = {
  black: ["#1f1d1a", "#3a3733"],
  red: ["#b3362b", "#f0887c"],
  green: ["#1c7a45", "#62c68c"],
  yellow: ["#8a6100", "#e6c06a"],
  blue: ["#2459b8", "#82aef5"],
  magenta: ["#963aa3", "#d79be0"],
  cyan: ["#0f727d", "#66c7d1"],
  white: ["#cfcbc2", "#cfcbc2"],
  brightBlack: ["#676259", "#9c968b"],
  brightRed: ["#c9402f", "#ffa79c"],
  brightGreen: ["#1f8a4d", "#8adcab"],
  brightYellow: ["#9a5b00", "#f5d68f"],
  brightBlue: ["#2f6bd6", "#a6c6fa"],
  brightMagenta: ["#ab45ba", "#e7b9ee"],
  brightCyan: ["#12818e", "#92dde5"],
  brightWhite: ["#ffffff", "#ffffff"],
  selectionBackground: ["#9a5b0038", "#f0b14a40"],
};

/** Takes the background and the text from an element, since xterm.js cannot read the page's own colours. */
export function themeOf(element: Element): ITheme {
  const { backgroundColor: background, color: foreground } = getComputedStyle(element);
  const dark = Number(/\d+/.exec(background)?.[0]) < 128;
  const colours = Object.entries(palette).map(([name, pair]) => [name, pair[dark ? 1 : 0]]);
  return { ...Object.fromEntries(colours), background, foreground, cursor: foreground, cursorAccent: background };
}

/** Calls the listener when the page may have changed its colours, until the returned function is called. */
export function onThemeChange(listener: () => void) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = new MutationObserver(listener);
  system.addEventListener("change", listener);
  chosen.observe(document.documentElement, { attributes: true });
  return () => {
    system.removeEventListener("change", listener);
    chosen.disconnect();
  };
}
