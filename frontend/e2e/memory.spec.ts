import { call, expect, test } from "./hermes";

const remember = (content: string) => call("memory", { target: "user", action: "add", content });

test("shows what was learnt and where, and lets the user reword, forget and undo it", async ({ hermes, page }) => {
  await hermes.open(remember("Likes <b>tea</b>."), { text: "Noted." });
  await hermes.send("I like tea");
  await hermes.answers("Noted.");
  await expect(hermes.transcript).toContainText("Updated what it knows of you");

  await hermes.button("Skills & memory").click();
  await hermes.button("Memory").click();
  const about = page.getByRole("region", { name: "About you" });
  await expect(about.getByRole("listitem")).toHaveText(["Likes <b>tea</b>."]);
  await hermes.button("Reword").click();
  await page.getByRole("textbox", { name: "The entry" }).fill("x".repeat(2000));
  await page.keyboard.press("Enter");
  await expect(about.getByRole("alert")).toContainText("2000 characters of the 1375");
  await page.getByRole("textbox", { name: "The entry" }).fill("Likes coffee.");
  await hermes.isAccessible();
  await page.keyboard.press("Enter");
  await expect(about).toContainText("13 of 1375");
  await hermes.button("Forget").click();
  await expect(about).toContainText("Nothing yet");

  await hermes.button("Journey").click();
  const changes = page.getByRole("list", { name: "Changes" }).getByRole("listitem");
  await expect(changes).toHaveText([/by you.*- Likes coffee/, /- Likes <b>tea.*\+ Likes coffee/, /\+ Likes <b>tea/]);
  await changes.last().getByRole("button", { name: "Undo" }).click();
  await expect(changes.last().getByRole("alert")).toContainText("has changed or gone");
  await changes.first().getByRole("button", { name: "Undo" }).click();
  await expect(changes.first()).toContainText("Undone");
  expect(hermes.read("~/.hermes/memories/USER.md")).toBe("Likes coffee.");
  await hermes.isAccessible();
  await changes.last().getByTitle("Open its chat").click();
  await expect(hermes.transcript.getByText("I like tea")).toBeVisible();
});

test("holds a memory back until it is approved", async ({ hermes, page }) => {
  hermes.configure("memory: {write_approval: true}\n");
  await hermes.open({ ...remember("Has a dog."), text: "One moment.", hold: true }, { text: "Proposed." });
  await hermes.send("I have a dog");
  await expect(hermes.transcript).toContainText("One moment.");
  await hermes.button("Skills & memory").click();
  await hermes.button("Memory").click();
  await expect(page.getByRole("region", { name: "About you" })).toContainText("Nothing yet");
  await hermes.release();
  await hermes.button("Approve").click();
  await expect(page.getByRole("region", { name: "About you" })).toContainText("Has a dog.");
  await expect(hermes.button("Reject")).toHaveCount(0);
});
