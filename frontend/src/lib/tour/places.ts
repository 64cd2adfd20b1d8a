// Where a step can take the window.
import { flushSync } from "react-dom";
import { markPlace, type Pane, panes, showPane } from "../../app/layout";
import { navigate } from "../../app/route";
import { Settings, type tour } from "../../backend";
import { withOwn } from "../../settings/schema";
import type { Places } from "./stage/tour";

export const places: Places = {
  mark() {
    const goBack = markPlace();
    // It is drawn at once, so that the focus has somewhere to go back to.
    return () => flushSync(goBack);
  },
  go({ navigate: route, pane }) {
    if (pane) showPane(pane as Pane);
    if (route) navigate(route);
  },
};

const pages = ["/", "/artifacts", "/automations", "/board", "/insights", "/memory", "/messaging", "/settings"];

const sections = async () => withOwn(await Settings.Schema());

/** Checks where steps lead. One that points at a whole pane opens it without being told. */
export async function located(steps: tour.Step[]): Promise<tour.Step[]> {
  const routes = steps.some(({ navigate }) => navigate?.startsWith("/settings/"))
    ? [...pages, ...(await sections()).map(({ id }) => `/settings/${id}`)]
    : pages;
  return steps.map((step) => {
    const { navigate: route, pane, selector = "" } = step;
    if (route && !routes.includes(route)) throw new Error(`${route} is not a route; they are ${routes.join(", ")}`);
    if (pane && !panes.includes(pane as Pane)) throw new Error(`${pane} is not a pane; they are ${panes.join(", ")}`);
    const anchor = /^\[data-tour=["']?(\w+)["']?\]$/.exec(selector)?.[1];
    return route || pane ? step : { ...step, pane: panes.find((name) => name === anchor) };
  });
}

/** Tells the model of the anchors that are not on screen. */
export async function elsewhere(): Promise<string> {
  const settings = (await sections()).map(
    ({ id, groups }) => `/settings/${id} (${groups.flatMap(({ fields }) => fields.map(({ key }) => key)).join(" ")})`,
  );
  return [
    `A step's pane is one of ${panes.join(", ")}; all but chat are also data-tour names.`,
    "Its navigate, which holds for later steps, is / for the chat, /artifacts (data-tour page-tabs, artifact-card)",
    `or a section of the settings (data-tour overlay-nav, nav-SECTION, field-KEY): ${settings.join(", ")}.`,
  ].join(" ");
}
