import { call, expect, test } from "./hermes";

const chart = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><script>alert(1)</script><rect width="40" height="40"/></svg>`;

test("gathers what chats produced, and leads back to them", async ({ hermes, page }) => {
  await hermes.open(
    call("write_file", { path: "chart.svg", content: chart }),
    call("write_file", { path: "report.md", content: "# Sales rose" }),
    { text: "The figures are from [the <i>census</i>](https://figures.test/census)." },
  );
  await hermes.button("Artifacts").click();
  await expect(page.getByText("Nothing here yet")).toBeVisible();
  await hermes.button(/^New chat Ctrl/).click();
  await hermes.send("Write it up");
  await hermes.answers("The figures are from");

  await hermes.button("Artifacts").click();
  const cards = page.getByRole("list", { name: "Artifacts" }).getByRole("listitem");
  await expect(cards).toContainText(["the <i>census</i>", "report.md", "chart.svg"]);
  await expect(cards.locator("img")).toHaveJSProperty("naturalWidth", 40);
  await hermes.isAccessible();
  await page.locator("[data-tour=page-tabs]").getByText("Files").click();
  await expect(cards).toContainText(["report.md"]);
  await page.getByRole("searchbox").fill("chart");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.getByRole("searchbox").fill("REPORT");

  await cards.getByRole("button", { name: /^report.md/ }).click();
  await expect(hermes.transcript).toContainText("The figures are from");
  await expect(page.getByRole("heading", { name: "Sales rose" })).toBeVisible();
});
