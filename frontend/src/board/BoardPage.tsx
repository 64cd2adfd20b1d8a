import { Plus, X } from "lucide-react";
import { useCallback, useState } from "react";
import { focusPane } from "../app/layout";
import { navigate, useRoute } from "../app/route";
import { Board, type bridge } from "../backend";
import { Button, IconButton } from "../ui/Button";
import { Input } from "../ui/Field";
import { Menu, MenuChoices, MenuItem, MenuSeparator, MenuToggle } from "../ui/Menu";
import { SelectButton } from "../ui/Select";
import { Busy, Placeholder, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { Columns } from "./Columns";
import { NewBoardDialog } from "./NewBoardDialog";
import { columnsOf } from "./statuses";
import { TaskDialog } from "./TaskDialog";
import { TaskForm } from "./TaskForm";
import { useLive } from "./useLive";

const leave = () => void focusPane("chat");

export default function BoardPage() {
  const slug = useRoute((path) => path.split("/")[2] ?? "");
  const [archived, setArchived] = useState(false);
  const [query, setQuery] = useState("");
  const [adding, setAdding] = useState<"task" | "board">();
  const [opened, setOpened] = useState<string>();
  const [leftOut, setLeftOut] = useState<string[]>();
  const { value: view, error } = useLive(useCallback(() => Board.View(slug, archived), [slug, archived]));
  const close = () => setAdding(undefined);

  return (
    <>
      <header className="flex h-10.25 shrink-0 items-center gap-3 border-b pr-2 pl-4">
        <h1 id="board-title" className="font-semibold">
          Board
        </h1>
        {view && (
          <Menu trigger={<SelectButton aria-labelledby="board-title">{view.board.name}</SelectButton>}>
            <MenuChoices
              value={view.board.slug}
              choices={view.boards
                .filter((b) => !b.archived)
                .map((b) => ({ value: b.slug, label: b.name, hint: b.description }))}
              onChange={(slug) => navigate(`/board/${slug}`)}
            />
            <MenuSeparator />
            <MenuToggle label="Show archived tasks" checked={archived} onChange={setArchived} />
            <MenuItem onSelect={() => setAdding("board")}>
              <Plus /> New board
            </MenuItem>
          </Menu>
        )}
        <Input
          autoFocus
          type="search"
          aria-label="Search the tasks"
          placeholder="Search"
          className="ml-auto max-w-56"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onEscape={query ? () => setQuery("") : leave}
        />
        <Button disabled={!view} onClick={() => setAdding("task")}>
          <Plus /> New task
        </Button>
        <IconButton icon={X} label="Back to the chat" onClick={leave} />
      </header>
      {view?.paused && (
        <p className="border-b px-4 py-1.5 text-dim">
          No workers are started here, since “Start tasks that are ready” is off in Settings.
        </p>
      )}
      {leftOut && (
        <div className="flex max-h-32 items-start justify-between overflow-y-auto border-b py-1.5 pr-2 pl-4">
          <Problem>{leftOut.map((what) => `Left out ${what}`).join("\n")}</Problem>
          <IconButton icon={X} label="Dismiss" onClick={() => setLeftOut(undefined)} />
        </div>
      )}
      {!view && !error && (
        <div className="p-4">
          <Busy>Reading the board</Busy>
        </div>
      )}
      {error && (
        <Placeholder title="The board could not be read">
          {error}
          {slug && <Button onClick={() => navigate("/board")}>Go to the current board</Button>}
        </Placeholder>
      )}
      {view?.tasks.length === 0 && <Empty view={view} onLeftOut={setLeftOut} />}
      {!!view?.tasks.length && <Columns columns={columnsOf(view.tasks, query, archived)} onOpen={setOpened} />}
      {view && adding === "task" && <TaskForm view={view} onClose={close} />}
      {adding === "board" && <NewBoardDialog onClose={close} />}
      {view && opened && <TaskDialog id={opened} view={view} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function Empty({ view, onLeftOut }: { view: bridge.BoardView; onLeftOut(what?: string[]): void }) {
  const { busy, error, run } = useAction();
  return (
    <Placeholder title="No tasks yet">
      Add a task and give it to a profile. A worker starts on it by itself, and hands its result to the tasks that wait
      for it.
      {view.importable && (
        <>
          <Button disabled={busy} onClick={() => run(async () => onLeftOut((await Board.Import()).left))}>
            Import from Python Hermes
          </Button>
          Tasks that are ready there will start here, so stop its gateway first.
        </>
      )}
      <Problem>{error}</Problem>
    </Placeholder>
  );
}
