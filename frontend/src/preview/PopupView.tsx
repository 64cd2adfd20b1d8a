import clsx from "clsx";
import { Command } from "cmdk";
import { useState } from "react";
import { type preview, sendInput } from "../backend";
import { Anchored } from "../ui/Anchored";
import { Button } from "../ui/Button";
import { Input } from "../ui/Field";
import { place } from "./box";
import { Calendar } from "./Calendar";
import { focusPage } from "./Keyboard";
import { usePane } from "./pane";

const close = () => usePane.setState({ popup: undefined });

function choose(value: string) {
  sendInput({ choose: value });
  close();
}

/** A select's list or an input's picker, which the browser leaves out of its pictures. */
export function PopupView({ zoom }: { zoom: number }) {
  const popup = usePane((s) => s.popup);
  if (!popup) return null;
  return (
    <Anchored label="Choose a value" box={place(popup.box, zoom)} onClose={close} afterClose={focusPage}>
      {popup.type === "select" ? <Options popup={popup} /> : <Value popup={popup} />}
    </Anchored>
  );
}

function Options({ popup: { options = [], value } }: { popup: preview.Popup }) {
  const [search, setSearch] = useState("");
  const found = options.filter(({ label }) => label.toLowerCase().includes(search.toLowerCase()));
  return (
    <Command
      label="Search the options"
      defaultValue={value}
      shouldFilter={false}
      vimBindings={false}
      className="min-w-40"
    >
      <Command.Input
        value={search}
        onValueChange={setSearch}
        placeholder="Search"
        className={options.length > 8 || search ? "mb-1 h-8 w-full border-b px-2 outline-none" : "sr-only"}
      />
      <Command.List label="Options" className="max-h-[min(18rem,40vh)] overflow-y-auto">
        {found.map(({ index, label, group, disabled }, i) => (
          <div key={index}>
            {group && group !== found[i - 1]?.group && (
              <p aria-hidden className="px-2 pt-1 text-[11px] font-semibold text-dim">
                {group}
              </p>
            )}
            <Command.Item
              value={String(index)}
              disabled={disabled}
              className={clsx("option min-h-7 py-1", disabled && "cursor-default text-dim")}
              onSelect={choose}
            >
              {label}
            </Command.Item>
          </div>
        ))}
      </Command.List>
    </Command>
  );
}

/** What to type where the webview has no picker of its own for the type. */
const formats: Record<string, string> = { time: "hh:mm", month: "yyyy-mm", week: "yyyy-Www" };

function Value({ popup: { type, value, min, max } }: { popup: preview.Popup }) {
  const [day, time = "12:00"] = value.split("T");
  const [typed, setTyped] = useState(type === "datetime-local" ? time : value);
  if (type === "date" || type === "datetime-local") {
    return (
      <div className="space-y-1 p-1">
        {type !== "date" && (
          <Input type="time" aria-label="Time" value={typed} onChange={(event) => setTyped(event.target.value)} />
        )}
        <Calendar value={day} min={min} max={max} onPick={(day) => choose(type === "date" ? day : `${day}T${typed}`)} />
        <Button look="quiet" onClick={() => choose("")}>
          Clear
        </Button>
      </div>
    );
  }
  return (
    <div className="flex w-56 gap-1 p-1">
      <Input
        aria-label="Value"
        type={type}
        min={min}
        max={max}
        placeholder={formats[type]}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onEnter={() => choose(typed)}
      />
      <Button look="primary" onClick={() => choose(typed)}>
        Set
      </Button>
    </div>
  );
}
