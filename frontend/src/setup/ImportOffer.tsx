import { useEffect, useState } from "react";
import { prefer, preference } from "../app/preferences";
import { Sessions } from "../backend";
import { focusComposer } from "../composer/focus";
import { showNote } from "../conversation/note";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Problem, Spinner } from "../ui/Status";
import { useAction } from "../ui/useAction";

/** Offers Python Hermes's chats until the user has answered. */
export function ImportOffer() {
  const [chats, setChats] = useState(0);
  const { busy, error, run } = useAction();
  useEffect(() => {
    // If the database cannot be read, the command says why.
    if (!preference("import answered", false)) Sessions.Importable().then(setChats, () => {});
  }, []);
  if (chats === 0) return null;

  function answered() {
    prefer("import answered", true);
    setChats(0);
    focusComposer();
  }
  async function accept() {
    const { chats, extended, projects, left = [] } = await Sessions.Import();
    const lines = [`Imported ${count(chats + extended, "chat")} and ${count(projects, "project")}.`];
    showNote({ text: [...lines, ...left.map((what) => `Left out ${what}.`)].join("\n") });
    answered();
  }
  return (
    <section aria-label="Import" className="border-b bg-card px-4 py-1.5">
      <div className="flex items-center gap-2">
        <p className="flex-1">
          Python Hermes has {count(chats, "chat")} here. Copying them leaves its own as they are.
        </p>
        {busy && <Spinner label="Importing" />}
        <Button look="primary" onClick={() => run(accept)}>
          Import
        </Button>
        <Button look="quiet" onClick={answered}>
          No thanks
        </Button>
      </div>
      <Problem>{error}</Problem>
    </section>
  );
}
