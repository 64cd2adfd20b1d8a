import { useState } from "react";
import { sentence } from "./format";

/** Runs one call at a time for a control, and keeps what went wrong so that it can be shown beside it. */
export function useAction() {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  async function run(action: () => Promise<unknown>) {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await action();
      setState({});
    } catch (error) {
      setState({ error: sentence(error) });
    }
  }
  return { ...state, run };
}
