import { Agent, host, toFile } from "../backend";
import { attempt } from "../conversation/note";
import { baseName, sentence } from "../ui/format";
import { type Attachment, attachment, draftOf, editDraft } from "./drafts";

// The engine checks these too. Knowing them here saves reading a file that would be refused.
const maxImage = 5 << 20;
const maxFile = 25 << 20;

const imageName = /\.(png|jpe?g|gif|webp)$/i;

/** Adds files to a chat's draft. A string is the path of a file on this computer. */
export async function attach(id: string, files: (File | string)[]) {
  for (const file of files) {
    const name = typeof file === "string" ? baseName(file) : file.name;
    await attempt(
      load(name, file).then(
        (added) => editDraft(id, { attachments: [...draftOf(id).attachments, added] }),
        (error) => Promise.reject(`${name} was not attached. ${sentence(error)}`),
      ),
    );
  }
}

/** Attaches the files in a paste, and leaves text to the text area. */
export async function paste(id: string, event: ClipboardEvent) {
  const types = event.clipboardData?.types ?? [];
  const files = [...(event.clipboardData?.files ?? [])];
  // A spreadsheet offers a picture of the cells beside their text, and the text is what is meant.
  if (types.includes("text/plain") && (files.length === 0 || types.includes("text/html"))) return;
  if (files.length > 0) event.preventDefault();
  else await attempt(clipboardImages().then((images) => files.push(...images)));
  await attach(id, files);
}

/** WebKitGTK leaves pictures out of the paste event, but lets the page read them during it. */
async function clipboardImages(): Promise<File[]> {
  const items = (await navigator.clipboard.read()).filter((item) => item.types.includes("image/png"));
  return Promise.all(
    items.map(async (item) => new File([await item.getType("image/png")], "image.png", { type: "image/png" })),
  );
}

async function load(name: string, file: File | string): Promise<Attachment> {
  const isImage = imageName.test(name);
  if (typeof file === "string" && host.remote && host.shell)
    return load(name, toFile(await host.shell.ReadDropped(file)));
  if (typeof file === "string")
    return attachment(name, isImage ? { image: await Agent.ReadImage(file) } : { path: file });
  if (isImage && file.size > maxImage) throw new Error("the image is over the limit of 5 MiB");
  return attachment(
    name,
    isImage
      ? { image: { mediaType: file.type || "image/png", data: await base64(file) } }
      : { path: await copyOver(file) },
  );
}

/** Gives Hermes a copy of a file whose path the page cannot know, and returns the copy's. */
export async function copyOver(file: File): Promise<string> {
  if (file.size > maxFile) throw new Error("the file is over the limit of 25 MiB");
  return Agent.Attach({ name: file.name, data: await base64(file) });
}

export function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
