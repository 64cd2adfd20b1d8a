import { readFileSync } from "node:fs";
import { expect, shell, test } from "./hermes";

test("Enter does not send while an input method is composing, and Shift+Enter starts a line", async ({ hermes }) => {
  await hermes.open({ text: "Hello." });
  await hermes.composer.fill("日本");
  await hermes.composer.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await hermes.composer.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await hermes.composer.press("Shift+Enter");
  await hermes.composer.pressSequentially("語");
  await hermes.composer.press("Enter");
  await hermes.answers("Hello.");
  expect((await hermes.lastRequest()).messages.map((m) => m.text)).toEqual(["日本\n語"]);
});

test("completes and runs slash commands", async ({ hermes, page }) => {
  await hermes.open();
  await hermes.composer.fill("/ST");
  await expect(page.getByRole("option")).toHaveText([/^\/stop/, /^\/steer/, /^\/status/]);
  await hermes.isAccessible();
  await hermes.composer.press("ArrowUp");
  await hermes.composer.press("Enter");
  await expect(hermes.note).toContainText("test-model");

  await hermes.composer.fill("/ti");
  await hermes.composer.press("Tab");
  await hermes.composer.pressSequentially("Taxes");
  await hermes.composer.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Taxes");

  await hermes.send("/nonsense with words");
  await expect(hermes.note).toContainText("There is no command /nonsense");
  await expect(hermes.composer).toHaveValue("/nonsense with words");
  await hermes.composer.press("Escape");
  await expect(hermes.note).toBeHidden();

  await hermes.send("/new");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("New chat");
  await expect(hermes.composer).toBeFocused();
});

test("Up recalls earlier messages, and /undo hands the last one back", async ({ hermes }) => {
  await hermes.open({ text: "One." }, { text: "Two." });
  await hermes.send("first");
  await hermes.answers("One.");
  await hermes.send("second");
  await hermes.answers("Two.");
  for (const [key, text] of [
    ["ArrowUp", "second"],
    ["ArrowUp", "first"],
    ["ArrowDown", "second"],
    ["ArrowDown", ""],
  ]) {
    await hermes.composer.press(key);
    await expect(hermes.composer).toHaveValue(text);
  }
  await hermes.send("/undo");
  await expect(hermes.composer).toHaveValue("second");
  await expect(hermes.transcript.getByRole("article")).toHaveText(["first", "One."]);
});

test("queues, unqueues and steers while a turn runs", async ({ hermes, page }) => {
  hermes.configure("display: {busy_input_mode: queue}\n");
  await hermes.open(
    { text: "Working on it.", ...shell("true"), hold: true },
    { text: "Steered." },
    { text: "Queued done." },
  );
  await hermes.send("Start");
  await expect(hermes.transcript).toContainText("Working on it.");
  for (const text of ["never mind", "afterwards", "/steer go left"]) await hermes.send(text);
  const queue = page.getByRole("list", { name: "Queued messages" }).getByRole("listitem");
  await expect(queue).toHaveText([/never mind/, /afterwards/, /go left/]);
  await hermes.button("Remove from the queue").first().click();
  await expect(queue).toHaveCount(2);
  await hermes.release();
  await hermes.answers("Queued done.");
  await expect(hermes.transcript.getByRole("article")).toHaveText([
    "Start",
    "Working on it.",
    /go left/,
    "Steered.",
    "afterwards",
    "Queued done.",
  ]);
});

test("sends pasted images and dropped files, and refuses one that is too large", async ({ hermes, page }) => {
  await hermes.open({ text: "Seen." });
  const png = [...(await page.screenshot({ clip: { x: 0, y: 0, width: 8, height: 8 } }))];
  await hermes.composer.evaluate((field, png) => {
    const holding = (...files: File[]) => {
      const data = new DataTransfer();
      for (const file of files) data.items.add(file);
      return data;
    };
    const image = new File([new Uint8Array(png)], "shot.png", { type: "image/png" });
    const huge = new File([new Uint8Array(6 << 20)], "huge.png", { type: "image/png" });
    field.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData: holding(image) }));
    field.dispatchEvent(
      new DragEvent("drop", { bubbles: true, dataTransfer: holding(huge, new File(["a,b"], "sales 1.csv")) }),
    );
  }, png);
  await expect(page.getByRole("list", { name: "Attachments" }).getByRole("listitem")).toHaveCount(2);
  await expect(hermes.note).toContainText("huge.png was not attached. The image is over the limit of 5 MiB");

  await hermes.send("/title Sales");
  await expect(hermes.note).toContainText("Title: Sales");
  await hermes.send("Look");
  await hermes.answers("Seen.");
  await expect(hermes.transcript.getByRole("img", { name: "Attached image 1" })).toBeVisible();
  const [message] = (await hermes.lastRequest()).messages;
  expect(message.images).toBe(1);
  expect(readFileSync(/Attached: (.*sales 1\.csv)/.exec(message.text)[1], "utf8")).toBe("a,b");
});

test("the pickers change this chat's model and effort, and leave the default alone", async ({ hermes, page }) => {
  await hermes.open({ text: "Other here." });
  await hermes.send("/model");
  await expect(page.getByRole("option")).toHaveCount(2);
  await hermes.isAccessible();
  await page.keyboard.type("oth");
  await page.keyboard.press("Enter");
  await expect(hermes.button("Model: other-model")).toBeVisible();
  await expect(hermes.composer).toBeFocused();
  await hermes.button("Default effort").click();
  await page.getByRole("menuitemradio", { name: "Low" }).click();
  await hermes.send("Who?");
  await hermes.answers("Other here.");
  expect(JSON.parse((await hermes.lastRequest()).body)).toMatchObject({
    model: "other-model",
    reasoning_effort: "low",
  });
  await hermes.button("Model: other-model").click();
  await expect(page.getByRole("option", { selected: true })).toContainText("other-model");
  await page.keyboard.press("Escape");
  await hermes.button(/^New chat Ctrl/).click();
  await expect(hermes.button("Model: test-model")).toBeVisible();
});

test("the status bar sets the approval mode and YOLO", async ({ hermes, page }) => {
  await hermes.open();
  await hermes.button("Smart approvals").click();
  await page.getByRole("menuitemradio", { name: /^Manual/ }).click();
  await hermes.button("Manual approvals").click();
  expect(hermes.read("~/.hermes/config.yaml")).toContain("mode: manual");
  await page.getByRole("menuitemcheckbox", { name: /^YOLO/ }).click();
  await expect(hermes.button("YOLO in this chat")).toBeVisible();
});

test("typed text survives a reload, a new chat and a change of folder", async ({ hermes, page }) => {
  await hermes.open({ text: "Hi." });
  await hermes.send("Hello");
  await hermes.answers("Hi.");
  await hermes.button(/^New chat Ctrl/).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("New chat");
  await hermes.composer.fill("a long task");
  await page.reload();
  await expect(hermes.composer).toHaveValue("a long task");

  await hermes.button(/^Scripted title/).click();
  await hermes.button("Edit and resend").click();
  await page.keyboard.type(" there");
  await hermes.button(/^New chat Ctrl/).click();
  await expect(hermes.composer).toHaveValue("a long task");
  await hermes.button("Choose another folder").click();
  await page.getByRole("textbox", { name: "Folder" }).fill("~");
  await page.keyboard.press("Enter");
  await expect(page.locator("main header")).toHaveText("New chat~");
  await expect(hermes.composer).toHaveValue("a long task");

  await hermes.button(/^Scripted title/).click();
  await expect(page.getByRole("textbox", { name: "Edit the message" })).toHaveValue("Hello there");
});

test("a queued message can be reworded, and an edit that comes too late is kept", async ({ hermes, page }) => {
  hermes.configure("display: {busy_input_mode: queue}\n");
  await hermes.open({ text: "One.", hold: true }, { text: "Two.", hold: true }, { text: "Three." });
  for (const text of ["first", "secnod", "third"]) await hermes.send(text);
  const queue = page.getByRole("list", { name: "Queued messages" });
  const editor = page.getByRole("textbox", { name: "Edit the queued message" });
  await queue.getByRole("button", { name: "Edit" }).first().click();
  await editor.fill("second");
  await hermes.isAccessible();
  await editor.press("Enter");
  await expect(editor).toBeHidden();
  await expect(queue.getByRole("listitem")).toContainText(["second", "third"]);
  await expect(hermes.transcript).toContainText("One.");
  await hermes.release();
  await expect(hermes.transcript).toContainText("Two.");

  await queue.getByRole("button", { name: "Edit" }).click();
  await editor.fill("third, but better");
  await hermes.release();
  await hermes.answers("Three.");
  await expect(hermes.transcript.getByRole("article", { name: "You" })).toContainText(["first", "second", "third"]);
  await expect(hermes.composer).toHaveValue("third, but better");
});

test("a draft stays in full view when a pane narrows the composer", async ({ hermes, page }) => {
  await hermes.open();
  await hermes.composer.fill("a few words ".repeat(20));
  await page.keyboard.press("Control+g");
  await expect(page.getByRole("region", { name: "Review" })).toBeVisible();
  await expect.poll(() => hermes.composer.evaluate((area) => area.scrollHeight - area.clientHeight)).toBe(0);
});

test("the model's name is whole beside a pane in the smallest window", async ({ hermes, page }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  await hermes.open();
  await page.keyboard.press("ControlOrMeta+e");
  await expect(page.getByPlaceholder(/^Go to a file/)).toBeVisible();
  const name = hermes.button("Model: test-model").getByText("test-model");
  await expect.poll(() => name.evaluate((span) => span.scrollWidth - span.clientWidth)).toBe(0);
  await hermes.button("Default effort").click();
  await expect(page.getByRole("menu")).toBeVisible();
});
