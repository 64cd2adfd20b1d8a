import type { browser } from "../backend";

/** The style that lays an overlay on a box of the page. */
export const place = ({ x, y, width, height }: browser.Box, zoom: number, margin = 0) => ({
  left: x * zoom - margin,
  top: y * zoom - margin,
  width: width * zoom + 2 * margin,
  height: height * zoom + 2 * margin,
});
