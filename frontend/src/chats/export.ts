import { host, Sessions } from "../backend";
import { attempt } from "../conversation/note";

export const exportChat = (id: string, format: "md" | "json") => attempt(Sessions.Export(id, format).then(host.save));
