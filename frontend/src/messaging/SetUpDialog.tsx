import { useState } from "react";
import { type bridge, Messaging } from "../backend";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Input } from "../ui/Field";
import { Labelled } from "../ui/Labelled";
import { Busy, Problem } from "../ui/Status";
import { useAction } from "../ui/useAction";

/** Saves a platform's credentials once the service has taken them. */
export function SetUpDialog({ account, onClose }: { account: bridge.Account; onClose(): void }) {
  const { name, title, state } = account.standing;
  const [values, setValues] = useState<Record<string, string>>({});
  const [allowed, setAllowed] = useState<string>();
  const { error, busy, run } = useAction();
  const connects = state === "not set up" || Object.keys(values).length > 0;
  const save = () =>
    run(async () => {
      if (connects) await Messaging.SetUp(name, values);
      if (allowed !== undefined) await Messaging.Allow(name, allowed);
      onClose();
    });
  return (
    <Dialog wide title={`Set up ${title}`} onClose={onClose}>
      <ol className="flex list-decimal flex-col gap-1 pl-5 text-dim wrap-anywhere">
        {account.guide.map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      {account.fields.map((field) => (
        <Labelled key={field.key} label={field.label} hint={field.optional ? "Optional" : undefined}>
          <Input
            type={field.secret ? "password" : "text"}
            placeholder={field.secret && field.set ? "Saved; type to replace it" : undefined}
            value={values[field.key] ?? field.value}
            onChange={(event) => setValues({ ...values, [field.key]: event.target.value })}
            onEnter={save}
          />
        </Labelled>
      ))}
      <Labelled label="Who may talk to it" hint={account.userHint}>
        <Input
          placeholder="Ids, with commas"
          value={allowed ?? account.allowed}
          onChange={(event) => setAllowed(event.target.value)}
          onEnter={save}
        />
      </Labelled>
      <Problem>{error}</Problem>
      <div className="flex items-center justify-end gap-2">
        {busy && connects && <Busy>Asking {title}</Busy>}
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" onClick={save}>
          {connects ? "Connect" : "Save"}
        </Button>
      </div>
    </Dialog>
  );
}
