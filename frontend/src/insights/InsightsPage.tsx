import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { focusPane } from "../app/layout";
import { navigate, useRoute } from "../app/route";
import { type insight, Sessions } from "../backend";
import { IconButton } from "../ui/Button";
import { count, dollars, sentence, tokens } from "../ui/format";
import { Busy, Placeholder } from "../ui/Status";
import { Tab } from "../ui/Tab";
import { Columns, type Series } from "./Columns";
import { Ranking } from "./Ranking";
import { cost, toSpans, total } from "./usage";

const leave = () => void focusPane("chat");

export default function InsightsPage() {
  const days = useRoute((path) => Number(path.split("/")[2] ?? 30));
  const [{ report, error }, setLoaded] = useState<{ report?: insight.Report; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    Sessions.Insights(days).then(
      (report) => wanted && setLoaded({ report }),
      (error) => wanted && setLoaded({ error: sentence(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [days]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside it
    <div className="flex min-h-0 flex-1 flex-col" onKeyDown={({ key }) => key === "Escape" && leave()}>
      <header className="flex h-10.25 shrink-0 items-center gap-3 border-b pr-2 pl-4">
        <h1 className="font-semibold">Insights</h1>
        <nav aria-label="Period" className="mr-auto flex">
          {[...new Set([7, 30, 90, 365, days])].map((n) => (
            <Tab key={n} current={n === days} autoFocus={n === days} onClick={() => navigate(`/insights/${n}`)}>
              {count(n, "day")}
            </Tab>
          ))}
        </nav>
        <IconButton icon={X} label="Back to the chat" onClick={leave} />
      </header>
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto p-4">
        {!report && !error && <Busy>Adding it up</Busy>}
        {error && <Placeholder title="The figures could not be read">{error}</Placeholder>}
        {report && <Report {...report} />}
      </div>
    </div>
  );
}

const kinds: Series[] = [
  { name: "From cache", colour: "bg-chart/35", value: (u) => u.cacheRead },
  { name: "Input", colour: "bg-chart", value: (u) => u.input + u.cacheWrite },
  { name: "Output", colour: "bg-good", value: (u) => u.output },
];

const money: Series[] = [{ name: "Spent", colour: "bg-chart", value: (u) => u.cost }];

const whole = (n: number) => n.toLocaleString("en");

function Report({ chats, prompts, usage, days, models, tools }: insight.Report) {
  if (models.length + tools.length + prompts === 0)
    return (
      <Placeholder title="Nothing in this period">Tokens, cost and tools show here once you have chatted.</Placeholder>
    );
  const spans = toSpans(days);
  const totals = {
    Chats: whole(chats),
    "Your messages": whole(prompts),
    "Tool calls": whole(tools.reduce((sum, tool) => sum + tool.calls, 0)),
    Tokens: tokens(total(usage)),
    Cost: cost(usage),
  };
  return (
    <div className="mx-auto flex w-full max-w-4xl flex-col gap-3">
      <dl className="flex flex-wrap justify-between gap-x-6 gap-y-2 px-3">
        {Object.entries(totals).map(([name, value]) => (
          <div key={name}>
            <dt className="text-xs text-dim">{name}</dt>
            <dd className="text-lg font-semibold">{value}</dd>
          </div>
        ))}
      </dl>
      <Columns title="Tokens" spans={spans} series={kinds} format={tokens} />
      {usage.cost > 0 && <Columns title="Cost" spans={spans} series={money} format={dollars} />}
      {usage.unpriced > 0 && (
        <p className="px-3 text-xs text-dim">
          The cost leaves out {count(usage.unpriced, "request")} with no known price. The setting model.pricing gives
          one for later requests.
        </p>
      )}
      <div className="grid items-start gap-3 @3xl:grid-cols-2">
        <Ranking
          title="Models"
          headings={["Tokens", "Cost"]}
          rows={models.map(({ provider, model, usage }) => ({
            key: `${provider}:${model}`,
            name: models.filter((other) => other.model === model).length > 1 ? `${provider}:${model}` : model,
            size: total(usage),
            figures: [tokens(total(usage)), cost(usage)],
          }))}
        />
        <Ranking
          title="Tools"
          headings={["Calls", "Failed"]}
          rows={tools.map(({ name, calls, failed }) => ({
            key: name,
            name,
            size: calls,
            figures: [whole(calls), whole(failed)],
          }))}
        />
      </div>
    </div>
  );
}
