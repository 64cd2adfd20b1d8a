import { call, expect, test } from "./hermes";

test("makes, runs, changes and deletes a job, and shows its result in the inbox", async ({ hermes, page }) => {
  await hermes.open({ text: "The notes say **red** <b>.", hold: true });
  await hermes.button("Automations").click();
  await expect(page.getByRole("heading", { name: "No jobs yet" })).toBeVisible();
  await hermes.button("New job").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Task").fill("Read the notes");
  await dialog.getByLabel("When", { exact: true }).fill("sometimes");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("is not a schedule");
  await dialog.getByLabel("When", { exact: true }).fill("30 9 29 2 *");
  await expect(dialog).toContainText("At 09:30 on the 29th of the month in February. Next:");
  await hermes.isAccessible();
  await page.keyboard.press("Enter");

  const job = page.getByRole("list", { name: "Jobs" });
  await expect(job).toContainText(/Next: (\w+ 29 Feb \d+, 09:30( · )?){3}/);
  await hermes.button("Run now").click();
  await expect(job.getByRole("list", { name: "Runs" })).toContainText("Running");
  await expect.poll(hermes.lastRequest).toBeTruthy();
  await hermes.release();
  await expect(job.getByRole("list", { name: "Runs" })).toContainText(/Done.*by hand.*The notes say red <b>/);
  await expect(hermes.chats).toContainText("Automations1 unread");
  await expect(hermes.chats).not.toContainText("Read the notes");
  await hermes.isAccessible();

  await job.getByRole("switch").click();
  await expect(job).toContainText("Paused");
  await hermes.button("Edit Read the notes").click();
  await dialog.getByLabel("When", { exact: true }).fill("weekdays at 8am");
  await hermes.button("Save").click();
  await expect(job).toContainText("At 08:00 on weekdays · Paused");
  await hermes.button("Delete Read the notes").click();
  await hermes.button("Delete").click();
  await expect(job).toBeHidden();

  await hermes.button("Inbox (1)").click();
  await hermes.isAccessible();
  await hermes.button("Mark as read").click();
  await expect(hermes.chats).not.toContainText("unread");
  await hermes.button("Open its chat").click();
  await expect(hermes.transcript).toContainText("The notes say red");
});

test("shows jobs from the agent, a template, a suggestion and an editor", async ({ hermes, page }) => {
  const front = "name: plants\ndescription: Watering\nmetadata: {hermes: {blueprint: {schedule: every 3d}}}";
  hermes.write("~/.hermes/skills/plants/SKILL.md", `---\n${front}\n---\nFerns.`);
  await hermes.open(call("cronjob", { action: "create", schedule: "in 2h", name: "Tea", prompt: "Remind me" }), {
    text: "Set.",
  });
  await hermes.send("remind me");
  await hermes.answers("Set.");
  await expect(hermes.transcript).toContainText(/Scheduled\s*Tea/);

  await hermes.button("Automations").click();
  await hermes.button("Templates").click();
  await expect(page.getByRole("list", { name: "Suggested" })).toContainText("Every 3 days");
  await hermes.isAccessible();
  await hermes.button("Accept").click();
  await hermes.button(/^Page watch/).click();
  await page.getByLabel("Which page?").fill("shop.example");
  await page.keyboard.press("Enter");
  const jobs = page.getByRole("list", { name: "Jobs" }).getByRole("listitem");
  await expect(jobs).toHaveText([/Tea.*Once, on/, /plants.*Every 3 days/, /Page watch.*Every hour.*shop.example/]);

  const file = "~/.hermes/cron/jobs.json";
  hermes.write(file, hermes.read(file).replace('"once"', '"twice"'));
  await expect(jobs.first()).toContainText('not "twice"');
  hermes.write(file, "{");
  await expect(page.getByRole("alert")).toContainText("jobs.json, line 1");
});
