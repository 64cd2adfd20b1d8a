import { Command } from "cmdk";
import { Check } from "lucide-react";
import { useEffect, useState } from "react";
import { Settings, type setup } from "../backend";
import { sentence, tokens } from "../ui/format";
import { Busy, Problem } from "../ui/Status";

interface Props {
  groups: setup.Group[];
  current?: { provider: string; model: string };
  /** The provider is undefined for a model that was typed and not listed. */
  onPick(model: string, provider?: string): void;
}

/** A searchable list of models. Servers do not list all that they serve, so any name can be typed. */
export function ModelList({ groups, current, onPick }: Props) {
  const [search, setSearch] = useState("");
  const [moved, setChosen] = useState("");
  const chosen = moved || (current ? `${current.provider} ${current.model}` : "");
  const typed = search.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const found = groups.map((group) => ({
    ...group,
    models: (group.models ?? []).filter(({ id }) =>
      words.every((word) => `${group.name} ${id}`.toLowerCase().includes(word)),
    ),
  }));
  const unlisted = /^\S+$/.test(typed) && !found.some((group) => group.models.some(({ id }) => id === typed));

  return (
    <Command label="Search models" shouldFilter={false} vimBindings={false} value={chosen} onValueChange={setChosen}>
      <Command.Input
        autoFocus
        value={search}
        onValueChange={setSearch}
        placeholder="Search, or type a model's name"
        className="h-8 w-full border-b px-2 outline-none"
      />
      <Command.List label="Models" className="max-h-[min(18rem,45vh)] overflow-y-auto pt-1">
        {found.map(({ provider, name, models }) => (
          <Command.Group
            key={provider}
            heading={name && <span className="px-2 text-[11px] font-semibold text-dim">{name}</span>}
            hidden={models.length === 0}
          >
            {models.map(({ id, window }) => (
              <Command.Item
                key={id}
                value={`${provider} ${id}`}
                className="option"
                onSelect={() => onPick(id, provider)}
              >
                <span className="truncate">{id}</span>
                {current?.provider === provider && current.model === id && <Check className="size-3.5" />}
                {!!window && <span className="ml-auto text-xs text-dim">{tokens(window)}</span>}
              </Command.Item>
            ))}
          </Command.Group>
        ))}
        {unlisted && (
          <Command.Item value="typed" className="option wrap-anywhere" onSelect={() => onPick(typed)}>
            Use “{typed}”
          </Command.Item>
        )}
      </Command.List>
      {groups.map(
        ({ provider, name, error }) =>
          error && (
            <p key={provider} className="line-clamp-3 px-2 pt-1 text-xs text-dim wrap-anywhere">
              {name} gave no list: {error}
            </p>
          ),
      )}
    </Command>
  );
}

/** The models of every provider that is set up. */
export function ConnectedModels(props: Omit<Props, "groups">) {
  const [{ groups, error }, setLoaded] = useState<{ groups?: setup.Group[]; error?: string }>({});
  useEffect(() => {
    Settings.Models().then(
      (groups) => setLoaded({ groups }),
      (error) => setLoaded({ groups: [], error: sentence(error) }),
    );
  }, []);
  return (
    <>
      <ModelList groups={groups ?? []} {...props} />
      <div className="px-2 py-1 empty:hidden">
        {!groups && <Busy>Asking for the models…</Busy>}
        <Problem>{error}</Problem>
      </div>
    </>
  );
}
