import { call, expect, shell, test } from "./hermes";

const when = (text: string, ...steps: object[]) => steps.map((step) => ({ ...step, when: text, withTools: true }));
const judge = (text: string) => ({ when: "works towards a goal", text });

test("subagents are followed, approved, steered, opened and stopped from their chat", async ({ hermes, page }) => {
  hermes.configure("approvals: {mode: manual, ask: ['touch *']}\n");
  const tasks = [{ goal: "Sort the <b>notes</b>" }, { goal: "Check the links" }];
  await hermes.open(
    ...when("have ended", { text: "The notes are sorted." }),
    ...when("Split it", call("delegate_task", { tasks }), { text: "Two are at it." }),
    ...when("Sort the", shell("touch sorted"), { text: "Sorted by date." }),
    ...when("Check the links", shell("sleep 600")),
  );
  await hermes.send("Split it");
  const agents = page.getByRole("list", { name: "Agents at work" }).getByRole("listitem");
  await expect(agents).toHaveText([/Sort the <b>notes<\/b>terminal touch sorted/, /Check the linksterminal sleep 600/]);
  await expect(hermes.transcript).toContainText("For the agent that works on: Sort the <b>notes</b>");

  await agents.first().getByRole("button", { name: "Give it a note" }).click();
  await page.keyboard.type("by date");
  await hermes.isAccessible();
  await page.keyboard.press("Enter");
  await expect(hermes.note).toContainText("gets the note");
  await hermes.button("Allow once").click();
  await expect(agents).toHaveCount(1);
  expect((await hermes.lastRequest()).messages.at(-1).text).toContain("by date");

  await agents.getByRole("button", { name: "Check the links" }).click();
  await expect(hermes.transcript).toContainText("sleep 600");
  await hermes.button("Back to the main chat").click();
  await hermes.button("Stop this agent").click();
  await expect(hermes.transcript).toContainText("The notes are sorted.");
  expect((await hermes.lastRequest()).messages.at(-1).text).toMatch(/Sorted by date.*stopped before it finished/);
  await expect(agents).toHaveCount(0);
});

test("a goal stops at the spending cap and goes on once that is raised", async ({ hermes, page }) => {
  hermes.configure("spending: {per_chat: 1000 tokens}\n");
  await hermes.open({ text: "A start.", usage: { input: 900, output: 100 } }, { text: "All done." }, judge("DONE"));
  await hermes.send("/goal Tidy the notes");
  const goal = page.getByRole("region", { name: "The goal" });
  await expect(goal).toContainText("paused");
  await expect(hermes.note).toContainText("spending cap, with 1,000 of 1,000 tokens");
  await hermes.send("/cap 1m tokens");
  await expect(hermes.note).toContainText("of 1,000,000 tokens");
  await hermes.button("Resume the goal").click();
  await expect(goal).toContainText("reached");

  await hermes.send("/heartbeat every 10m Look at the build");
  await hermes.button("Pause the heartbeat").click();
  await expect(page.getByRole("region", { name: "The heartbeat" })).toContainText("paused");
  await hermes.isAccessible();
  await hermes.button("Clear the goal").click();
  await expect(goal).toBeHidden();
});

test("a result that came while another chat was open is in view on return", async ({ hermes, page }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  const tasks = Array.from({ length: 6 }, () => ({ goal: "Wait" }));
  await hermes.open(
    ...when("Split it", call("delegate_task", { tasks }), { text: "They are at it." }),
    ...when("Wait", ...tasks.map(() => shell("sleep 600"))),
    ...when("Count", { text: "One.\n\nTwo.\n\nThree.", hold: true }),
  );
  await hermes.send("/goal Split it");
  await expect(hermes.transcript).toContainText("They are at it.");
  await hermes.send("/background Count");
  await expect.poll(async () => JSON.stringify(await hermes.control("/_requests"))).toContain('"text":"Count"');
  await hermes
    .button(/^New chat/)
    .first()
    .click();
  await expect(hermes.transcript.getByText("They are at it.")).toBeHidden();
  await hermes.release();
  await hermes.chats.getByText("Scripted title").click();
  await expect(hermes.note).toContainText("Three.");
  await expect(hermes.note).toBeInViewport({ ratio: 0.9 });
});
