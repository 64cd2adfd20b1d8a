import { Download, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type bridge, Skills, type skill } from "../backend";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { InstallDialog } from "./InstallDialog";
import { EditSkill, NewSkill } from "./SkillEditor";
import { ArchivedRow, keyOf, SkillRow } from "./SkillRow";

const origins = { project: "This project's", home: "Yours", external: "From other folders", bundled: "Part of Hermes" };

interface Props {
  dir: string;
  shelves: bridge.Shelves;
  matches(text?: string): boolean;
}

/** Every skill that a folder's chats could have, by where it is kept. */
export function SkillList({ dir, shelves: { installed, archived, untrusted }, matches }: Props) {
  const [open, setOpen] = useState<skill.Skill | "new" | "install">();
  const close = () => setOpen(undefined);
  const wanted = (s: skill.Skill) => [s.name, s.description, s.category, ...(s.tags ?? [])].some(matches);
  return (
    <>
      <div className="flex items-center gap-2">
        <p className="mr-auto pl-1 text-dim">A skill is a way of doing one kind of task. /name runs it.</p>
        <Button onClick={() => setOpen("install")}>
          <Download className="size-3.5" /> Install
        </Button>
        <Button onClick={() => setOpen("new")}>
          <Plus className="size-3.5" /> New skill
        </Button>
      </div>
      {Object.entries(origins).map(([origin, title]) => (
        <Shelf key={origin} title={title} notice={origin === "project" && untrusted && <Trust dir={untrusted} />}>
          {installed
            .filter((s) => s.origin === origin && wanted(s))
            .map((s) => (
              <SkillRow key={keyOf(s)} dir={dir} skill={s} onOpen={() => setOpen(s)} />
            ))}
        </Shelf>
      ))}
      <Shelf title="Archived">
        {archived.filter(wanted).map((s) => (
          <ArchivedRow key={keyOf(s)} skill={s} />
        ))}
      </Shelf>
      {![...installed, ...archived].some(wanted) && <p className="pl-1 text-dim">No skill matches.</p>}
      {open === "install" && <InstallDialog dir={dir} onClose={close} />}
      {open === "new" && <NewSkill dir={dir} onClose={close} />}
      {typeof open === "object" && <EditSkill dir={dir} skill={open} onClose={close} />}
    </>
  );
}

function Shelf({ title, notice, children }: { title: string; notice?: ReactNode; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2 className="mb-1.5 pl-1 text-xs font-semibold text-dim">{title}</h2>
      {notice}
      <ul className="divide-y rounded-xl border bg-card">{children}</ul>
    </section>
  );
}

function Trust({ dir }: { dir: string }) {
  const { error, run } = useAction();
  return (
    <div className="mb-2 flex items-center gap-3 rounded-xl border border-accent bg-card py-2 pr-2 pl-3.5">
      <div className="flex-1">
        Whoever wrote these can tell the agent what to do. Read them first; trust also covers later changes.
        <Problem>{error}</Problem>
      </div>
      <Button title={dir} onClick={() => run(() => Skills.Trust(dir))}>
        Trust this project
      </Button>
    </div>
  );
}
