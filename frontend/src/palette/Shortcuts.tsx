import { actions } from "../app/actions";
import { closeOverlay } from "../app/overlay";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { mac, shortcut } from "../ui/keys";
import { dictateKeys, useVoice } from "../voice/voice";

/** Keys that work only where the focus is. */
const local = [
  { menu: "Composer", label: "Send", keys: "Enter" },
  { menu: "Composer", label: "New line", keys: "Shift+Enter" },
  { menu: "Composer", label: "Commands", keys: "/" },
  { menu: "Composer", label: "Mention a file", keys: "@" },
  { menu: "Composer", label: "Earlier messages", keys: "↑" },
  { menu: "Composer", label: "Stop the turn", keys: "Esc" },
  { menu: "Composer", label: "Allow the waiting call once", keys: "Mod+Enter" },
  { menu: "Panes", label: "The preview's address", keys: "Mod+L" },
  { menu: "Panes", label: "Find in the terminal", keys: mac ? "Mod+F" : "Mod+Shift+F" },
  { menu: "Panes", label: "Copy in the terminal", keys: mac ? "Mod+C" : "Mod+Shift+C" },
  { menu: "Panes", label: "Paste in the terminal", keys: mac ? "Mod+V" : "Mod+Shift+V" },
];

export default function Shortcuts() {
  const dictation = {
    menu: "Composer",
    label: "Dictate, while held",
    keys: useVoice((s) => s.available) ? dictateKeys : "",
  };
  const all = [...actions, ...local, dictation].filter(({ keys }) => keys);
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={closeOverlay}>
      <div className="gap-8 sm:columns-2">
        {[...new Set(all.map(({ menu }) => menu))].map((name) => (
          <section key={name} className="mb-3 break-inside-avoid">
            <h3 className="text-[11px] font-semibold text-dim">{name}</h3>
            <dl>
              {all
                .filter(({ menu }) => menu === name)
                .map(({ label, keys = "" }) => (
                  <div key={label} className="flex justify-between gap-4 py-0.5">
                    <dt>{label}</dt>
                    <dd>
                      <kbd className="font-sans text-xs whitespace-nowrap text-dim">{shortcut(keys)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
      <Button className="shrink-0 self-end" onClick={closeOverlay}>
        Close
      </Button>
    </Dialog>
  );
}
