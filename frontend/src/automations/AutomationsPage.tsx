import { useState } from "react";
import { navigate, useRoute } from "../app/route";
import { SearchPage } from "../ui/SearchPage";
import { Jobs } from "./Jobs";
import { Inbox } from "./Runs";
import { Templates } from "./Templates";
import { useUnread } from "./Unread";

/** Reports whether any of some texts has what is searched for. */
export type Matches = (...texts: (string | undefined)[]) => boolean;

export default function AutomationsPage() {
  const tab = useRoute((path) => path.split("/")[2] ?? "jobs");
  const [query, setQuery] = useState("");
  const unread = useUnread();
  const tabs = [
    { value: "jobs", label: "Jobs" },
    { value: "inbox", label: unread ? `Inbox (${unread})` : "Inbox" },
    { value: "templates", label: "Templates" },
  ];
  const matches: Matches = (...texts) => texts.join("\n").toLowerCase().includes(query.trim().toLowerCase());
  const show = (tab: string) => navigate(`/automations/${tab}`);
  return (
    <SearchPage title="Automations" tabs={tabs} tab={tab} onTab={show} query={query} onQuery={setQuery}>
      <div className="mx-auto flex w-full max-w-3xl flex-1 flex-col gap-2.5">
        {tab === "jobs" && <Jobs matches={matches} />}
        {tab === "inbox" && <Inbox matches={matches} unread={unread} />}
        {tab === "templates" && <Templates matches={matches} />}
      </div>
    </SearchPage>
  );
}
