import { useState } from "react";
import { type bridge, Skills, type skill } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { bytes, count } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

/** Fetches skills, shows them in full, and installs just what it showed. */
export function InstallDialog({ dir, onClose }: { dir: string; onClose(): void }) {
  const [source, setSource] = useState("");
  const [found, setFound] = useState<bridge.Offered & { source: string; name: string }>();
  const { error, busy, run } = useAction();
  const wanted = source.trim();
  const shown = found?.source === wanted ? found : undefined;
  const sound = shown?.offers.filter((offer) => !offer.problem).length ?? 0;

  const look = (name = "") =>
    wanted && run(async () => setFound({ ...(await Skills.Preview(dir, wanted, name)), source: wanted, name }));
  const install = () => shown && run(() => Skills.Install(dir, shown.source, shown.name, shown.digest).then(onClose));
  return (
    <Dialog wide title="Install skills" onClose={onClose}>
      <Labelled label="From" hint="A folder, a git repository, owner/repository on GitHub, or the URL of a .md or .zip">
        <Input value={source} onChange={(event) => setSource(event.target.value)} onEnter={() => look()} />
      </Labelled>
      {shown && (
        <ul aria-label="Found" className="divide-y overflow-y-auto rounded-xl border">
          {shown.offers.map((offer, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a source may use one name twice
            <Offer key={i} offer={offer} onChoose={shown.offers.length > 1 ? () => look(offer.name) : undefined} />
          ))}
        </ul>
      )}
      <Problem>{error}</Problem>
      <div className="flex items-center gap-2">
        <div className="flex-1 text-xs text-dim">
          {busy ? <Busy>Fetching</Busy> : "A skill tells the agent what to do. Install only what you trust."}
        </div>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" disabled={shown ? !sound : !wanted} onClick={shown ? install : () => look()}>
          {shown ? `Install ${count(sound, "skill")}` : "Show what is there"}
        </Button>
      </div>
    </Dialog>
  );
}

function Offer({ offer, onChoose }: { offer: skill.Offer; onChoose?(): void }) {
  const { name, description, problem, replaces, files, links = [], text } = offer;
  return (
    <li className="space-y-1 px-3.5 py-2 wrap-anywhere">
      <div className="flex items-center justify-between">
        <h3 className="font-medium">{name}</h3>
        {onChoose && !problem && (
          <Button look="quiet" aria-label={`Only ${name}`} onClick={onChoose}>
            Only this one
          </Button>
        )}
      </div>
      {problem ? <p className="text-bad">Left out: {problem}.</p> : <p className="text-dim">{description}</p>}
      {replaces && !problem && <p className="text-accent">Replaces {replaces}, which goes to the archive.</p>}
      {!problem && (
        <details open={!onChoose} className="text-xs">
          <summary className="text-dim">{count(files.length, "file")}</summary>
          {files.map(({ path, size, executable }) => (
            <p key={path}>{[path, bytes(size), ...(executable ? ["a program"] : [])].join(", ")}</p>
          ))}
          {links.map((link) => (
            <p key={link}>{link} is a link, and is left out</p>
          ))}
          <pre className="mt-2 rounded-lg bg-page p-2.5 font-mono whitespace-pre-wrap">{text}</pre>
        </details>
      )}
    </li>
  );
}
