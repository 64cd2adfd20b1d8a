import { create } from "zustand";
import { type speech, stream } from "../backend";
import { reload } from "../settings/page";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { Problem } from "../ui/Status";
import { Meter } from "./Meter";

/** The download of whisper.cpp's model, which goes on when the settings are closed. */
const useDownload = create<{ share?: number; cancel?(): void; error?: string }>(() => ({}));

function start(size: number) {
  const { close } = stream<never, number>("whisper", {
    args: () => ({}),
    message: (done) => useDownload.setState({ share: done / size }),
    ended: (reason) => reload().then(() => useDownload.setState({ error: reason && sentence(reason) }, true)),
  });
  function cancel() {
    close();
    useDownload.setState({}, true);
  }
  useDownload.setState({ share: 0, cancel }, true);
}

export function Download({ model, label = "Download" }: { model?: speech.Model; label?: string }) {
  const { share = 0, cancel, error } = useDownload();
  if (!model?.size || model.present) return null;
  return (
    <>
      <Button onClick={cancel ?? (() => start(model.size))}>
        {cancel ? "Cancel the download" : `${label} ${Math.round(model.size / 1e6)} MB`}
      </Button>
      {cancel ? <Meter label="Downloaded" value={share} className="w-20" /> : <Problem>{error}</Problem>}
    </>
  );
}
