import { useEffect, useRef, useState } from "react";
import { type browser, Preview } from "../backend";
import { copyOver } from "../composer/attach";
import { currentId } from "../conversation/current";
import { Button } from "../ui/Button";
import { Input } from "../ui/Field";
import { baseName } from "../ui/format";
import { Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";
import { focusPage, pageHasFocus } from "./Keyboard";

const wording = {
  alert: { does: "says", yes: "OK" },
  confirm: { does: "asks", yes: "OK" },
  prompt: { does: "asks", yes: "OK" },
  beforeunload: { does: "may lose your changes if you leave", yes: "Leave" },
  signin: { does: "asks you to sign in", yes: "Sign in" },
  file: { does: "asks for a file", yes: "Choose…" },
};

/** What the browser would ask in a dialog of its own. It covers only the page, and says which site is asking. */
export function PromptCard({ tab, prompt }: { tab: number; prompt: browser.Prompt }) {
  const { id, kind, from = "", message, multiple } = prompt;
  const [text, setText] = useState(prompt.default ?? "");
  const [password, setPassword] = useState("");
  const { error, run } = useAction();
  const card = useRef<HTMLDivElement>(null);
  const chooser = useRef<HTMLInputElement>(null);

  // It takes the focus from the page, but never from the composer.
  useEffect(() => {
    const first = card.current?.querySelector<HTMLElement>("input:not([hidden]), button");
    if (!pageHasFocus()) return;
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
  }, []);

  async function answer(reply: browser.Reply) {
    await Preview.Answer(currentId(), tab, id, reply);
    focusPage();
  }
  const accept = () =>
    kind === "file" ? chooser.current?.click() : run(() => answer({ accept: true, text, password }));
  const cancel = () => run(() => answer({ accept: false }));
  const upload = (files: File[]) =>
    run(async () => answer({ accept: true, files: await Promise.all(files.map(copyOver)) }));

  const title = `${/^https?:/.test(from) ? from.split("/")[2] : baseName(from) || "The page"} ${wording[kind].does}`;
  return (
    <div className="absolute inset-0 flex items-start justify-center bg-veil p-4">
      <div
        ref={card}
        role="dialog"
        aria-label={title}
        className="sheet flex max-h-full w-full max-w-sm flex-col gap-2 overflow-y-auto p-4 wrap-anywhere"
        onKeyDown={(event) => event.key === "Escape" && event.target instanceof HTMLButtonElement && cancel()}
      >
        <h2 className="font-semibold">{title}</h2>
        {message && <p className="whitespace-pre-wrap">{message}</p>}
        {kind === "prompt" && (
          <Input
            aria-label="Answer"
            value={text}
            onChange={(e) => setText(e.target.value)}
            onEnter={accept}
            onEscape={cancel}
          />
        )}
        {kind === "signin" && (
          <>
            <Input
              aria-label="User name"
              placeholder="User name"
              value={text}
              onChange={(e) => setText(e.target.value)}
              onEscape={cancel}
            />
            <Input
              aria-label="Password"
              placeholder="Password"
              type="password"
              value={password}
              onChange={(e) => setPassword(e.target.value)}
              onEnter={accept}
              onEscape={cancel}
            />
          </>
        )}
        <input
          ref={chooser}
          type="file"
          multiple={multiple}
          hidden
          onChange={({ target }) => target.files?.length && upload([...target.files])}
        />
        <Problem>{error}</Problem>
        <div className="mt-1 flex flex-row-reverse gap-2">
          <Button look="primary" onClick={accept}>
            {wording[kind].yes}
          </Button>
          {kind !== "alert" && <Button onClick={cancel}>Cancel</Button>}
        </div>
      </div>
    </div>
  );
}
