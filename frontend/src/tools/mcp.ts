import { Plug, Search } from "lucide-react";
import type { Args, Phrase } from "./describe";

/** The phrase for a tool of an MCP server, or for looking for one. */
export function mcpPhrase(name: string, given: Args): Phrase | undefined {
  if (name === "mcp_search") {
    return {
      icon: Search,
      verbs: ["Looking for a tool", "Looked for a tool", "look for a tool"],
      subject: given.query || given.server,
    };
  }
  const [, server, tool = ""] = /^mcp__(.+?)__(.+)/.exec(name === "mcp_call" ? String(given.name) : name) ?? [];
  if (!server) return undefined;
  const what = `${server}: ${tool.replaceAll("_", " ")}`;
  const relayed = typeof given.arguments === "object" && (given.name === name || name === "mcp_call");
  const args = relayed ? (given.arguments ?? {}) : given;
  return {
    icon: Plug,
    verbs: [`Using ${what}`, `Used ${what}`, `use ${what}`],
    subject: Object.values(args).find((value) => typeof value === "string" && value.length <= 200),
  };
}
