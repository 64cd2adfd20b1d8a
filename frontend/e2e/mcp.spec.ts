import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import { call, expect, test } from "./hermes";

const everything = resolve(
  import.meta.dirname,
  "../../e2e/mcp/node_modules/@modelcontextprotocol/server-everything/dist/index.js",
);

/** A server with no tools, which lets in only those who have signed in. */
const guarded = () =>
  createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", "http://server");
    const send = (body: object) =>
      response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    if (pathname === "/register") return send({ client_id: "c" });
    if (pathname === "/token") return send({ access_token: "made-up-token-1", token_type: "bearer" });
    if (pathname === "/authorize") {
      return response
        .writeHead(302, { Location: `${query.get("redirect_uri")}?code=c&state=${query.get("state")}` })
        .end();
    }
    if (pathname !== "/mcp" || request.method !== "POST") return response.writeHead(404).end();
    if (!request.headers.authorization) return response.writeHead(401).end();
    const { id } = (await json(request)) as { id?: number };
    send({ jsonrpc: "2.0", id, result: { protocolVersion: "2025-11-25", capabilities: {}, tools: [] } });
  });

test("MCP servers are added, signed in to, used and removed", async ({ hermes, page }) => {
  test.slow();
  await hermes.open(
    call("mcp_search", { query: "echo" }),
    call("mcp_call", { name: "mcp__demo__echo", arguments: { message: "hello" } }),
    call("mcp__demo__get_tiny_image", {}),
    { text: "It echoed." },
  );
  await page.keyboard.press("Control+,");
  await hermes.button("MCP servers").click();
  async function add(name: string, target: string) {
    await hermes.button("Add a server").click();
    await page.getByRole("textbox", { name: "Name" }).fill(name);
    await page.getByRole("textbox", { name: "Command or address" }).fill(target);
    await hermes.button("Add").click();
    return page.getByRole("listitem", { name });
  }

  const demo = await add("demo", `"${process.execPath}" "${everything}"`);
  await expect(demo.getByRole("status")).toHaveText("Connected", { timeout: 60_000 });
  const broken = await add("broken", "no-such-program-here");
  await expect(broken.getByRole("alert")).toContainText("There is no program");

  const server = guarded().listen(0, "127.0.0.1");
  try {
    await once(server, "listening");
    const tracker = await add("tracker", `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
    await demo.getByText(/^\d+ tools$/).click();
    await expect(demo.getByRole("term").first()).toHaveText("echo");
    await tracker.getByRole("button", { name: "Sign in" }).click();
    await expect(tracker.getByRole("status")).toHaveText("Connected");
    await tracker.getByRole("button", { name: "Sign out" }).click();
    await expect(tracker.getByRole("status")).toHaveText("Starts when needed");
  } finally {
    server.close().closeAllConnections();
  }
  await hermes.isAccessible();

  await broken.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(hermes.read("~/.hermes/config.yaml")).not.toContain("broken");

  await hermes.button("Close the settings").click();
  await hermes.send("Echo something");
  await hermes.answers("It echoed.");
  await expect(hermes.transcript).toContainText("Used demo: echo");
  await expect(hermes.transcript.locator("img")).toBeVisible();
});
