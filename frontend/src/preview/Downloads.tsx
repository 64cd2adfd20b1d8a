import { Download, X } from "lucide-react";
import { useHome } from "../app/settings";
import { type browser, Preview } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { bytes, withTilde } from "../ui/format";
import { act, usePane } from "./pane";

function progress({ state, bytes: done, total }: browser.Download) {
  if (state === "canceled") return "failed";
  return state === "inProgress" && total ? `${bytes(done)} of ${bytes(total)}` : bytes(done);
}

/** What pages have sent. None of it reaches the user's folders until they save it. */
export function Downloads() {
  const downloads = usePane((s) => s.state?.downloads);
  const home = useHome();
  if (!downloads) return null;
  async function save(id: string) {
    const path = await act(Preview.SaveDownload, id);
    if (path) usePane.setState({ note: `Saved as ${withTilde(path, home)}` });
  }
  return (
    <ul aria-label="Downloads" className="max-h-28 shrink-0 overflow-y-auto border-t">
      {downloads.map((download) => (
        <li key={download.id} className="flex h-9 items-center gap-2 pr-2 pl-3">
          <Download className="text-dim" />
          <span className="truncate">{download.name}</span>
          <span className="mr-auto shrink-0 text-xs text-dim">{progress(download)}</span>
          {download.path && <Button onClick={() => save(download.id)}>Save</Button>}
          <IconButton
            icon={X}
            label={`Discard ${download.name}`}
            onClick={() => act(Preview.DiscardDownload, download.id)}
          />
        </li>
      ))}
    </ul>
  );
}
