import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { call, expect, test } from "./hermes";

test("a key from Settings brings images, which show in the chat and in Artifacts", async ({ hermes, page }) => {
  const key = "fal-0123456789abcdef";
  await page.setContent(`<body style="background: linear-gradient(teal, gold)">`);
  const url = `data:image/png;base64,${(await page.screenshot()).toString("base64")}`;
  const fal = createServer(({ headers }, reply) => {
    const job = `http://${headers.host}/job`;
    reply.statusCode = headers.authorization === `Key ${key}` ? 200 : 401;
    reply.end(JSON.stringify({ status_url: job, response_url: job, status: "COMPLETED", images: [{ url }] }));
  });
  await new Promise<void>((listening) => fal.unref().listen(0, "127.0.0.1", listening));
  hermes.write("~/.hermes/.env", `FAL_BASE_URL=http://127.0.0.1:${(fal.address() as AddressInfo).port}\n`);
  await hermes.open(call("image_generate", { prompt: "A dawn" }), { text: "Here it is." });

  await page.keyboard.press("ControlOrMeta+,");
  await page.locator(`[data-tour="nav-services"]`).click();
  const field = page.getByLabel("FAL key", { exact: true });
  await field.fill(key);
  await field.press("Enter");
  await expect(field).toHaveAttribute("placeholder", "Saved in .env");
  await expect(field).toHaveValue("");
  expect(hermes.read("~/.hermes/.env")).toContain(`FAL_KEY='${key}'`);
  await hermes.isAccessible();

  await page.keyboard.press("ControlOrMeta+n");
  await hermes.send("Paint a dawn");
  await expect(page.getByRole("button", { name: /Made an image A dawn/ })).toBeVisible();
  await expect(page.getByRole("img", { name: "A dawn" })).toBeVisible();
  await hermes.isAccessible();
  await hermes.button("Artifacts").click();
  await expect(page.locator(`[data-tour="artifact-card"] img`)).toBeVisible();
  fal.close();
});
