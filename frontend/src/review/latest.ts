import { useEffect, useState } from "react";
import { sentence } from "../ui/format";

/** Returns a queue in which a task waits for the running one, and gives way to any that comes after it. */
export function oneAtATime() {
  let waiting: (() => Promise<unknown>) | undefined;
  let running: Promise<unknown> = Promise.resolve();
  return (task: () => Promise<unknown>) => {
    waiting = task;
    running = running.then(() => waiting === task && task());
  };
}

/** Loads whenever it is given another function, and meanwhile keeps the outcome from before. */
export function useLatest<T>(load: () => Promise<T>) {
  const [outcome, setOutcome] = useState<{ value?: T; error?: string }>({});
  const [queue] = useState(oneAtATime);
  useEffect(() => {
    queue(() =>
      load().then(
        (value) => setOutcome({ value }),
        (error) => setOutcome({ error: sentence(error) }),
      ),
    );
  }, [load, queue]);
  return outcome;
}
