import { useState } from "react";
import { navigate } from "../app/route";
import { Board } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { Labelled } from "../ui/Labelled";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

export function NewBoardDialog({ onClose }: { onClose(): void }) {
  const [name, setName] = useState("");
  const [typed, setTyped] = useState<string>();
  const slug =
    typed ??
    name
      .toLowerCase()
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .match(/[a-z0-9]+/g)
      ?.join("-") ??
    "";
  const { error, run } = useAction();
  const save = () =>
    run(async () => {
      navigate(`/board/${await Board.AddBoard(slug, name)}`);
      onClose();
    });
  return (
    <Dialog title="New board" onClose={onClose}>
      <Labelled label="Name">
        <Input value={name} onChange={(event) => setName(event.target.value)} onEnter={save} />
      </Labelled>
      <Labelled label="Slug" hint="For commands, as in --board">
        <Input value={slug} onChange={(event) => setTyped(event.target.value)} onEnter={save} />
      </Labelled>
      <Problem>{error}</Problem>
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" onClick={save}>
          Create
        </Button>
      </div>
    </Dialog>
  );
}
