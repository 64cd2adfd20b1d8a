import { X } from "lucide-react";
import type { ReactNode } from "react";
import { focusPane } from "../app/layout";
import { IconButton } from "./Button";
import { Input } from "./Field";
import { Tab } from "./Tab";

interface Props<T> {
  title: string;
  tabs: readonly { value: T; label: string }[];
  tab: T;
  onTab(tab: T): void;
  query: string;
  onQuery(query: string): void;
  children: ReactNode;
}

const leave = () => void focusPane("chat");

/** A page in the chat's place, with a search field and tabs that filter it. */
export function SearchPage<T extends string>({ title, tabs, tab, onTab, query, onQuery, children }: Props<T>) {
  return (
    <>
      <header className="flex h-10.25 shrink-0 items-center gap-3 border-b pr-2 pl-4">
        <h1 className="font-semibold">{title}</h1>
        <nav aria-label="Filters" data-tour="page-tabs" className="mr-auto flex">
          {tabs.map(({ value, label }) => (
            <Tab key={value} current={value === tab} onClick={() => onTab(value)}>
              {label}
            </Tab>
          ))}
        </nav>
        <Input
          autoFocus
          type="search"
          aria-label={`Search ${title.toLowerCase()}`}
          placeholder="Search"
          className="max-w-56"
          value={query}
          onChange={(event) => onQuery(event.target.value)}
          onEscape={query ? () => onQuery("") : leave}
        />
        <IconButton icon={X} label="Back to the chat" onClick={leave} />
      </header>
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto p-4">{children}</div>
    </>
  );
}
