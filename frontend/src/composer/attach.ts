import { Agent } from "../backend";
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

async function load(name: string, file: File | string): Promise<Attachment> {
  const isImage = imageName.test(name);
  if (typeof file === "string")
    return attachment(name, isImage ? { image: await Agent.ReadImage(file) } : { path: file });
  if (isImage && file.size > maxImage) throw new Error("the image is over the limit of 5 MiB");
  if (file.size > maxFile) throw new Error("the file is over the limit of 25 MiB; give its path instead");
  const data = await base64(file);
  return attachment(
    name,
    isImage ? { image: { mediaType: file.type, data } } : { path: await Agent.Attach({ name, data }) },
  );
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
