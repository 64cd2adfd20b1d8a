import { useEffect, useState } from "react";
import { Sessions } from "../backend";
import { openChat } from "../conversation/current";
import { findIn } from "../transcript/find";
import { sentence } from "../ui/format";
import type { Entry } from "./entries";

interface Said {
  query: string;
  entries: Entry[];
  error?: string;
}

/** Searches the messages of every chat, once the typing pauses. It gives nothing until it has the answer to this very query. */
export function useSaid(query: string): Said | undefined {
  const [said, setSaid] = useState<Said>();
  useEffect(() => {
    if (!query) return;
    let wanted = true;
    const timer = setTimeout(async () => {
      const answer = await search(query);
      if (wanted) setSaid(answer);
    }, 150);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);
  return said?.query === query ? said : undefined;
}

async function search(query: string): Promise<Said> {
  try {
    const entries = (await Sessions.Search(query)).map(({ chat, message, match, snippet }) => ({
      group: "Messages",
      label: snippet,
      hint: chat.title || "Untitled",
      run() {
        openChat(chat.id);
        findIn(message, match);
      },
    }));
    return { query, entries };
  } catch (error) {
    return { query, entries: [], error: sentence(error) };
  }
}
