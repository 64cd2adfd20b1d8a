import { Laptop, Server } from "lucide-react";
import { useEffect, useState } from "react";
import { toggleOverlay } from "../app/overlay";
import { host, useOnline } from "../backend";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";

/** Says which machine does the work, and leads to choosing another. A browser has its address bar for that. */
export function Machine() {
  useOnline(); // by then, host knows where it is connected to
  if (!host.shell) return null;
  const Icon = host.remote ? Server : Laptop;
  return (
    <Button look="quiet" data-tour="machine" title="Where Hermes works" onClick={() => toggleOverlay("machine")}>
      <Icon className="size-3" /> {host.remote ?? "Local"}
    </Button>
  );
}

/** Why there is no connection, for as long as there is none. */
export function Offline() {
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    if (!host.remote) return;
    const ask = () => host.shell?.Backend().then((backend) => setProblem(backend.problem));
    void ask();
    const timer = setInterval(ask, 2000);
    return () => clearInterval(timer);
  }, []);
  if (!host.remote) return "If it was restarted, open the new address that it printed.";
  return <span className="whitespace-pre-wrap">Trying again.{problem && `\n${sentence(problem)}`}</span>;
}
