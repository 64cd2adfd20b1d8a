import { useState } from "react";
import { useChat } from "./current";

const words = {
  running: "Hermes is working.",
  waiting: "Hermes is waiting for your answer.",
  idle: "Hermes has finished.",
};

/** Tells a screen reader when a turn starts, waits or ends, and nothing while text streams. */
export function Announcer() {
  const status = useChat((s) => s.activity.status);
  const [hasRun, setHasRun] = useState(false);
  if (status !== "idle" && !hasRun) setHasRun(true);
  return (
    <p role="status" className="sr-only">
      {hasRun && words[status]}
    </p>
  );
}
