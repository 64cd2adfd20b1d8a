import { Ellipsis } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { prefer } from "../app/preferences";
import type { filetree } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { Input } from "../ui/Field";
import { shortcut } from "../ui/keys";
import { Menu, MenuItem, MenuToggle } from "../ui/Menu";
import { Busy, Placeholder, Problem } from "../ui/Status";
import { useOptions } from "../ui/useOptions";
import { open } from "./buffers";
import { focusOn, useTakeFocus } from "./focus";
import { MatchRow } from "./MatchRow";
import { Tree } from "./Tree";
import { useFind } from "./useFind";
import type { useTree } from "./useTree";

/** The tree, and above it a field that finds a file by name. While that has text, its matches take the tree's place. */
export function Browser({ tree, onEscape }: { tree: ReturnType<typeof useTree>; onEscape(): void }) {
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [selected, select] = useState<string>();
  const [, query, line] = /^(.*?)(?::(\d*)(?::\d*)?)?$/.exec(text) ?? [];
  const { found, error, pending, whenFound } = useFind(text ? query : undefined);
  useTakeFocus("finder", () => {
    field.current?.focus();
    field.current?.select();
  });

  function choose(match: filetree.Match) {
    setText("");
    open(match.path, Number(line) || undefined);
  }

  const options = useOptions({
    label: "Matching files",
    items: found?.matches ?? [],
    query: found?.query ?? "",
    className: "min-h-0 overflow-y-auto px-1.5",
    render: (match) => <MatchRow match={match} />,
    choose,
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && pending) whenFound((best) => best && choose(best));
    else if (event.key === "ArrowDown" && !text) focusOn("tree");
    else options.onKeyDown(event);
  }

  return (
    <>
      <div className="flex h-10.25 shrink-0 items-center gap-1 px-2">
        <Input
          ref={field}
          role="combobox"
          aria-label="Go to a file"
          aria-autocomplete="list"
          aria-expanded={!!options.list}
          {...options.aria}
          placeholder={`Go to a file (${shortcut("Mod+P")})`}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
          onEscape={() => {
            setText("");
            onEscape();
          }}
        />
        <Menu trigger={<IconButton icon={Ellipsis} label="Options of the tree" />}>
          <MenuToggle
            label="Show ignored files"
            checked={tree.showIgnored}
            onChange={(on) => prefer("ignored files", on)}
          />
          <MenuItem onSelect={tree.collapse}>
            <span className="pl-6">Collapse the folders</span>
          </MenuItem>
          <MenuItem onSelect={tree.refresh}>
            <span className="pl-6">Refresh</span>
          </MenuItem>
        </Menu>
      </div>
      {text ? (
        <>
          {options.list}
          <div className="shrink-0 px-3.5 py-1 text-xs text-dim empty:hidden">
            <Problem>{error}</Problem>
            {pending && !found && <Busy>Reading the folders</Busy>}
            {found?.matches.length === 0 && <p>No file matches. Ignored files are not searched.</p>}
            {found?.partial && <p>This folder is too large to search to its depths.</p>}
          </div>
        </>
      ) : tree.error ? (
        <Placeholder title="The files cannot be shown">
          <Problem>{tree.error}</Problem>
          <Button onClick={tree.refresh}>Try again</Button>
        </Placeholder>
      ) : (
        <Tree rows={tree.rows} selected={selected} select={select} toggle={tree.toggle} />
      )}
    </>
  );
}
