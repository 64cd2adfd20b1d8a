import { call, expect, test } from "./hermes";

test("a hook and a script are asked about, and the script's row shows what it did", async ({ hermes, page }) => {
  hermes.configure("approvals: {mode: manual}\nhooks: {post_tool_call: [tee -a log]}\n");
  const code = 'from hermes_tools import write_file\nprint(write_file("plan.txt", "Step one\\n")["bytes_written"])';
  await hermes.open(call("execute_code", { code }), { text: "It is written." });
  await hermes.send("Write the plan");

  await expect(page.getByRole("region", { name: "Let this hook run?" })).toContainText("tee -a log");
  await hermes.button("Always").click();
  await expect(page.getByRole("region", { name: "Run this script?" })).toContainText("from hermes_tools");
  await hermes.button("Allow once").click();
  await hermes.answers("It is written.");

  await page.getByRole("button", { name: /Ran a script 1 tool call/ }).click();
  await expect(hermes.transcript).toContainText(code);
  await expect(hermes.transcript).toContainText("1 + Step one");
  expect(hermes.read("log")).toContain('"tool_name":"write_file"');
  await hermes.send("/hooks");
  await expect(hermes.note).toContainText("1 post_tool_call");
  await hermes.isAccessible();
});
