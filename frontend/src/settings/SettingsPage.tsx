import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { focusPane } from "../app/layout";
import { navigate, useRoute } from "../app/route";
import type { bridge } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { Input } from "../ui/Field";
import { instead, pressed } from "../ui/keys";
import { OverlayNav } from "../ui/OverlayNav";
import { Busy, Placeholder } from "../ui/Status";
import { VoiceCheck } from "../voice/settings";
import { reload, useFollowPage, usePage } from "./page";
import { Row } from "./Row";
import { type Field, search, withOwn } from "./schema";

const close = () => void focusPane("chat");

export default function SettingsPage() {
  const { page, error } = usePage();
  const [query, setQuery] = useState("");
  useFollowPage();
  useEffect(() => useRoute.subscribe(() => setQuery("")), []);
  useEffect(() => {
    // On the document, it comes after a field's or a menu's Escape and before the one that stops a turn.
    const onKeyDown = (event: KeyboardEvent) => pressed(event, "Escape") && instead(close)(event);
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <>
      <header className="flex h-10.25 shrink-0 items-center gap-2 border-b pr-2 pl-4.5">
        <h1 className="flex-1 font-semibold">Settings</h1>
        <Input
          autoFocus
          role="searchbox"
          aria-label="Search the settings"
          placeholder="Search the settings"
          className="h-7! max-w-64"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onEscape={query ? () => setQuery("") : undefined}
        />
        <IconButton icon={X} label="Close the settings" onClick={close} />
      </header>
      {page ? (
        <Sections page={page} query={query.trim()} onChoose={() => setQuery("")} />
      ) : error ? (
        <Placeholder title="The settings did not load">
          {error}
          <Button onClick={reload}>Try again</Button>
        </Placeholder>
      ) : (
        <div className="m-auto">
          <Busy>Reading the settings…</Busy>
        </div>
      )}
    </>
  );
}

/** The names that a field shows besides its own, by which it can be found too. */
function namesIn({ connections, toolsets }: bridge.SettingsPage, { type, choices }: Field) {
  if (type === "providers") return connections.flatMap((c) => [c.name, c.variable]).join(" ");
  if (type === "toolsets") return toolsets.flatMap((set) => [set.name, ...set.tools.map((t) => t.name)]).join(" ");
  return choices?.map(({ label }) => label).join(" ") ?? "";
}

function Sections({ page, query, onChoose }: { page: bridge.SettingsPage; query: string; onChoose(): void }) {
  const [, , id, wanted] = useRoute().split("/");
  const sections = withOwn(page.sections);
  const section = sections.find((s) => s.id === id) ?? sections[0];
  const groups = query ? search(sections, query, (field) => namesIn(page, field)) : (section?.groups ?? []);
  return (
    <div className="flex min-h-0 flex-1">
      <OverlayNav
        label="Sections of the settings"
        items={sections}
        current={query ? undefined : section?.id}
        onChoose={(to) => {
          onChoose();
          navigate(`/settings/${to}`);
        }}
      >
        <p title={page.file} className="mt-auto px-2.5 text-xs text-dim">
          Changes are saved in config.yaml as you go.
        </p>
      </OverlayNav>
      <div key={query ? "" : section?.id} className="flex min-w-0 flex-1 flex-col overflow-y-auto">
        {groups.length === 0 ? (
          <Placeholder title="No setting matches">Try another word, or a key of config.yaml.</Placeholder>
        ) : (
          <div className="mx-auto flex w-full max-w-3xl flex-col gap-5 p-4 @3xl:p-6">
            {!query && section?.id === "voice" && <VoiceCheck page={page} />}
            {groups.map(({ label, fields }) => (
              <section key={label}>
                {label && <h2 className="mb-1.5 px-1 text-xs font-semibold text-dim">{label}</h2>}
                <div className="divide-y rounded-xl border bg-card">
                  {fields.map((field) => (
                    <Row key={field.key} field={field} page={page} wanted={!query && field.key === wanted} />
                  ))}
                </div>
              </section>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
