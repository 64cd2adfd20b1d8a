import { call, expect, test } from "./hermes";

const skill = (name: string, body = "1. Run make.") =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;

test("a skill that a review saves is announced, runs by its name, and can be undone", async ({ hermes, page }) => {
  const create = call("skill_manage", {
    action: "create",
    name: "deploy",
    content: skill("deploy", "Run <b>make</b>."),
  });
  await hermes.open({ text: "Deployed." }, { ...create, review: true }, call("skill_view", { name: "deploy" }), {
    text: "Again.",
  });
  await hermes.send("Ship the site");
  await hermes.answers("Deployed.");
  await hermes.send("/refine");
  await expect(hermes.note).toContainText("Skill created: deploy");

  await hermes.composer.fill("/depl");
  await expect(page.getByRole("option")).toHaveText([/\/deploy.*About deploy/]);
  await hermes.send("/deploy to staging");
  await hermes.answers("Again.");
  await expect(hermes.transcript).toContainText(/Loaded \/deploy.*Read the skill\s*deploy/);
  expect(JSON.stringify(await hermes.lastRequest())).toContain("Run <b>make</b>.");

  await hermes.button("Skills & memory").click();
  await expect(page.getByRole("region", { name: "Yours" })).toContainText("made by Hermes · used 2 times");
  await hermes.button("Journey").click();
  const change = page.getByRole("list", { name: "Changes" }).getByRole("listitem");
  await expect(change).toHaveText([/deploy.*created · in a review.*\+ Run <b>make<\/b>/]);
  await hermes.isAccessible();
  await hermes.button("Undo").click();
  await expect(change).toContainText("Undone");
  await hermes.button("Skills").click();
  await expect(page.getByRole("region", { name: "Yours" })).toHaveCount(0);
});

test("writes, edits, turns off, archives and restores a skill", async ({ hermes, page }) => {
  hermes.write("~/.hermes/skills/broken/SKILL.md", "---\nname: broken\n");
  hermes.write("~/.hermes/skills/notes/SKILL.md", skill("notes"));
  hermes.write("~/.hermes/skills/notes/references/style.md", "Short.\r\nPlain.\r\n");
  await hermes.open();
  await hermes.button("Skills & memory").click();
  const yours = page.getByRole("region", { name: "Yours" });
  await expect(yours).toContainText("Broken: its front matter does not end");

  await hermes.button("New skill").click();
  await page.getByRole("textbox", { name: "SKILL.md" }).fill(skill("notes"));
  await hermes.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("named notes already");
  await page.keyboard.press("Escape"); // what was typed is not lost to a stray key
  await page.getByRole("textbox", { name: "SKILL.md" }).fill(skill("tea"));
  await hermes.isAccessible();
  await hermes.button("Save").click();
  await expect(yours).toContainText("About tea.");

  await hermes.button(/^notes/).click();
  await hermes.button("File SKILL.md").click();
  await page.getByRole("menuitemradio", { name: "references/style.md" }).click();
  const style = page.getByRole("textbox", { name: "references/style.md" });
  await expect(style).toHaveValue("Short.\nPlain.\n");
  await style.fill("Short.\nKind.\n");
  await hermes.button("Save").click();
  await expect(style).toHaveCount(0);
  expect(hermes.read("~/.hermes/skills/notes/references/style.md")).toBe("Short.\r\nKind.\r\n");

  await page.getByRole("switch", { name: "Use tea" }).click();
  await expect(page.getByRole("switch", { name: "Use tea" })).not.toBeChecked();
  expect(hermes.read("~/.hermes/config.yaml")).toContain('disabled: ["tea"]');
  await hermes.button("Pin tea").click();
  await expect(hermes.button("Unpin tea")).toBeVisible();
  await hermes.button("Archive notes").click();
  await expect(yours).not.toContainText("About notes.");
  await hermes.isAccessible();
  await hermes.button("Restore notes").click();
  await expect(yours).toContainText("About notes.");
});

test("shows what would be installed, and asks before using a project's skills", async ({ hermes, page }) => {
  hermes.write(".agents/skills/lint/SKILL.md", skill("lint"));
  hermes.write("pack/one/SKILL.md", skill("one", "<img src=x> first"));
  hermes.write("pack/two/SKILL.md", skill("two"));
  await hermes.open();
  await hermes.button("Skills & memory").click();
  const project = page.getByRole("region", { name: "This project's" });
  await expect(project).toContainText("Not offered: its project is not trusted.");
  await hermes.button("Trust this project").click();
  await expect(project).toContainText("About lint.");

  await hermes.button("Install").click();
  await page.getByRole("textbox", { name: "From" }).fill("pack");
  await page.keyboard.press("Enter");
  await expect(hermes.button("Install 2 skills")).toBeVisible();
  await hermes.button("Only one").click();
  await expect(page.getByText("<img src=x> first")).toBeVisible();
  await hermes.isAccessible();
  hermes.write("pack/one/SKILL.md", skill("one", "swapped"));
  await hermes.button("Install 1 skill").click();
  await expect(page.getByRole("alert")).toContainText("changed since they were shown");
  hermes.write("pack/one/SKILL.md", skill("one", "<img src=x> first"));
  await hermes.button("Install 1 skill").click();
  await expect(page.getByRole("region", { name: "Yours" }).getByRole("listitem")).toHaveText([/About one/]);
});
