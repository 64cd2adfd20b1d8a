import { ArrowLeft, ChevronRight } from "lucide-react";
import { useEffect, useState } from "react";
import { Settings, type setup } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { Input } from "../ui/Field";
import { sentence } from "../ui/format";
import { Link } from "../ui/Link";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { ModelList } from "./ModelList";

interface Props {
  onConnected(): Promise<void>;
}

/** Takes the user from a provider, through its key, to a model that has answered a real request. */
export function Connect({ onConnected }: Props) {
  const [{ offers, error }, setLoaded] = useState<{ offers?: setup.Offer[]; error?: string }>({});
  const [offer, setOffer] = useState<setup.Offer>();
  useEffect(() => {
    Settings.Offers().then(
      (offers) => setLoaded({ offers }),
      (error) => setLoaded({ error: sentence(error) }),
    );
  }, []);

  if (offer) return <Provider offer={offer} onBack={() => setOffer(undefined)} onConnected={onConnected} />;
  if (error) return <Problem>{error}</Problem>;
  if (!offers) return <Busy>Looking for keys and local servers…</Busy>;
  const found = offers.filter((o) => o.found);
  return (
    <>
      {found.length > 0 && (
        <>
          <h2 className="mt-2 text-xs font-semibold text-dim">Found on this computer</h2>
          {found.map((o, i) => (
            <Button
              key={o.name + o.found}
              autoFocus={i === 0}
              className="h-auto! py-2 text-left"
              onClick={() => setOffer(o)}
            >
              <span className="min-w-0 flex-1">
                {o.name}
                <span className="block truncate text-xs font-normal text-dim">{o.found}</span>
              </span>
              <ChevronRight className="text-dim" />
            </Button>
          ))}
        </>
      )}
      <h2 className="mt-2 text-xs font-semibold text-dim">
        {found.length > 0 ? "Or set up another" : "Choose a provider"}
      </h2>
      <div className="grid grid-cols-2 gap-1.5">
        {offers.map(
          (o) =>
            !o.found && (
              <Button key={o.name} className="justify-start!" onClick={() => setOffer(o)}>
                <span className="truncate">{o.name}</span>
              </Button>
            ),
        )}
      </div>
    </>
  );
}

function Provider({ offer, onBack, onConnected }: Props & { offer: setup.Offer; onBack(): void }) {
  const [endpoint, setEndpoint] = useState(offer.endpoint);
  const [entered, setEntered] = useState(!!offer.found);
  const complete = offer.local ? endpoint.baseUrl?.trim() : endpoint.key?.trim();
  const next = () => complete && setEntered(true);
  return (
    <>
      <div className="mt-2 -ml-1.5 flex items-center gap-1">
        <IconButton
          icon={ArrowLeft}
          label="Back"
          onClick={entered && !offer.found ? () => setEntered(false) : onBack}
        />
        <h2 className="font-semibold">{offer.name}</h2>
      </div>
      {entered ? (
        <PickModel endpoint={endpoint} onConnected={onConnected} />
      ) : (
        <>
          {offer.local && (
            <label>
              Address
              <Input
                autoFocus
                className="mt-1"
                placeholder="http://localhost:8080/v1"
                value={endpoint.baseUrl ?? ""}
                onChange={(e) => setEndpoint({ ...endpoint, baseUrl: e.target.value })}
                onEnter={next}
              />
            </label>
          )}
          <label>
            {offer.local ? "API key, if the server wants one" : "API key"}
            <Input
              autoFocus={!offer.local}
              type="password"
              className="mt-1"
              value={endpoint.key ?? ""}
              onChange={(e) => setEndpoint({ ...endpoint, key: e.target.value })}
              onEnter={next}
            />
          </label>
          <p className="text-xs text-dim">
            The key is kept on this computer and sent to this provider alone.{" "}
            {offer.keyUrl && <Link href={offer.keyUrl}>Get a key</Link>}
          </p>
          <Button look="primary" className="self-start" disabled={!complete} onClick={next}>
            Continue
          </Button>
        </>
      )}
    </>
  );
}

function PickModel({ endpoint, onConnected }: Props & { endpoint: setup.Endpoint }) {
  const [{ models, unlisted }, setLoaded] = useState<{ models?: setup.Model[]; unlisted?: string }>({});
  const { busy, error, run } = useAction();
  useEffect(() => {
    Settings.ModelsAt(endpoint).then(
      (models) => setLoaded({ models: models ?? [] }),
      (error) =>
        setLoaded({
          models: [],
          unlisted: `${sentence(error)}\nGo back to correct it, or type a model's name to try it anyway.`,
        }),
    );
  }, [endpoint]);

  if (!models) return <Busy>Asking for its models…</Busy>;
  return (
    <>
      <div className="rounded-xl border bg-card p-1">
        <ModelList
          groups={[{ provider: endpoint.provider, name: "", models }]}
          onPick={(model) => run(() => Settings.Connect(endpoint, model).then(onConnected))}
        />
      </div>
      {busy ? <Busy>Checking it with a short request…</Busy> : <Problem>{error ?? unlisted}</Problem>}
      {!busy && !error && !unlisted && (
        <p className="text-xs text-dim">Pick the model for new chats. You can switch at any time.</p>
      )}
    </>
  );
}
