// The fixture for the preview: a site of the test's own, which is also the browser's proxy and refuses all else.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base, expect, type Hermes } from "./hermes";

export class Pane {
  url = "";
  pages: Record<string, string | RequestListener> = {};

  constructor(private hermes: Hermes) {}

  get region() {
    return this.hermes.page.getByRole("region", { name: "Preview" });
  }
  get canvas() {
    return this.region.locator("canvas");
  }
  get address() {
    return this.region.getByRole("textbox", { name: "Address" });
  }
  get tabs() {
    return this.region.getByRole("list", { name: "Tabs" }).getByRole("listitem");
  }

  /** Pages report what happened to them with say(text), which sets their title. */
  says = (text: string | RegExp) => expect(this.region.locator("[aria-current=page]")).toHaveText(text);

  /** Opens a new chat and shows a page beside it. In the HTML, $OTHER is the same server as another site. */
  async show(html: string, ...steps: object[]) {
    this.pages["/"] = `<title>ready</title>${html}`;
    await this.hermes.open(...steps);
    await this.hermes.send(`/preview ${this.url}`);
    await this.says("ready");
    await expect(this.region.getByRole("img", { name: "Loading" })).toBeHidden();
    await expect(this.canvas).toBeVisible();
  }

  /** Turns a point of the page into one of the window. */
  async at(x: number, y: number): Promise<[number, number]> {
    const box = await this.canvas.boundingBox();
    return [box.x + x, box.y + y];
  }

  click = async (x: number, y: number, options = {}) => this.hermes.page.mouse.click(...(await this.at(x, y)), options);

  /** The colour of a pixel, to the nearest primary, as in "ff0000". */
  colourAt = (x: number, y: number) =>
    this.canvas.evaluate(
      (canvas: HTMLCanvasElement, [x, y]) =>
        [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)]
          .map((n) => (n > 127 ? "ff" : "00"))
          .join(""),
      [x, y],
    );

  serve: RequestListener = (request, response) => {
    const page = this.pages[request.url];
    if (typeof page === "function") return page(request, response);
    response.writeHead(page === undefined ? 404 : 200, {
      "Content-Type": "text/html; charset=utf-8",
      "X-Frame-Options": request.url === "/" ? "DENY" : "",
    });
    const start =
      "<!doctype html><script>say = (text) => { document.title = text }</script><style>body { margin: 0 } .box { display: block; box-sizing: border-box; width: 200px; height: 50px; margin: 0 }</style>";
    response.end(start + page?.replaceAll("$OTHER", this.url.replace("127.0.0.1", "localhost")));
  };
}

export const test = base.extend<{ pane: Pane }>({
  pane: async ({ hermes }, use, info) => {
    const pane = new Pane(hermes);
    const server = createServer(pane.serve).listen(0, "127.0.0.1");
    await once(server, "listening");
    pane.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const executable = info.project.use.launchOptions?.executablePath;
    hermes.settings = `browser: ${JSON.stringify({ executable, args: [`--proxy-server=${pane.url}`] })}\n`;
    hermes.configure();
    await use(pane);
    server.close().closeAllConnections();
  },
});
