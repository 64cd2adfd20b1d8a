package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/mcp"
	"hermes/backend/tool"
)

const (
	// searchWait is for servers that have never listed their tools, if no other has a match.
	searchWait = 3 * time.Second
	maxMatches = 5
	maxNames   = 200
)

type searchArgs struct {
	Query  string `json:"query,omitempty" jsonschema:"Keywords, or a tool's name. Leave out to list names."`
	Server string `json:"server,omitempty" jsonschema:"Search this one alone, and get its instructions."`
}

type searchResult struct {
	Tools        []match           `json:"tools,omitempty"`
	Others       []string          `json:"other_names,omitempty"`
	Instructions string            `json:"server_instructions,omitempty"`
	Unavailable  map[string]string `json:"unavailable_servers,omitempty"`
	Note         string            `json:"note,omitempty"`
}

type match struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

func (b Box) search() tool.Tool {
	return tool.New(tool.Spec[searchArgs]{
		Name: searchName, Toolset: Toolset, ReadOnly: true, Run: b.runSearch,
		Description: "Find tools of the user's MCP servers that are not in your list, with their parameters. Run them with mcp_call.",
	})
}

func (b Box) runSearch(ctx context.Context, _ tool.Call, a searchArgs) (tool.Result, error) {
	found, servers := searchResult{Unavailable: map[string]string{}}, b.Servers()
	if a.Server != "" {
		servers = slices.DeleteFunc(servers, func(s *mcp.Server) bool { return !strings.EqualFold(plain(s.Name), plain(a.Server)) })
		if len(servers) == 0 {
			return tool.Result{}, fmt.Errorf("there is no server named %q; search without one", a.Server)
		}
		mcp.Await(ctx, servers)
		found.Instructions = shorten(servers[0].Listing().Instructions, 8000)
	} else if len(rank(b.schemas(servers), a.Query)) == 0 {
		brief, cancel := context.WithTimeout(ctx, searchWait)
		defer cancel()
		mcp.Await(brief, slices.DeleteFunc(slices.Clone(servers), func(s *mcp.Server) bool { return s.Listing().Known() }))
	}
	for _, s := range servers {
		if state, err := s.State(); err != nil {
			found.Unavailable[s.Name] = err.Error()
		} else if state == mcp.Starting && !s.Listing().Known() {
			found.Unavailable[s.Name] = "it is still starting; a search that names it waits for it"
		}
	}
	all := b.schemas(servers)
	ranked := rank(all, a.Query)
	var shown []string
	for _, t := range ranked[:min(len(ranked), maxMatches)] {
		found.Tools, shown = append(found.Tools, match{t.Name, t.Description, portable(t.Parameters)}), append(shown, t.Name)
	}
	rest, limit := ranked[len(shown):], 4*maxMatches
	if len(ranked) == 0 {
		rest, limit = all, maxNames
		found.Note = fmt.Sprintf("Of %d tools, none is shown in full. Search for a name, or with other words.", len(all))
	}
	for _, t := range rest[:min(len(rest), limit)] {
		found.Others = append(found.Others, t.Name)
	}
	details := chat.Details{Summary: english.Plural(len(shown)+len(rest), "tool", ""), Output: strings.Join(slices.Concat(shown, found.Others), "\n")}
	return tool.Result{Value: found, Details: details}, ctx.Err()
}

func (b Box) schemas(servers []*mcp.Server) (all []chat.ToolSchema) {
	for _, s := range servers {
		for _, t := range b.toolsOf(s) {
			all = append(all, t.Schema())
		}
	}
	return all
}

// rank returns the tools that have any of the words, the best first. A rare word counts for more, and so does one in the name.
func rank(tools []chat.ToolSchema, query string) []chat.ToolSchema {
	query = strings.ToLower(strings.TrimSpace(query))
	if i := slices.IndexFunc(tools, func(t chat.ToolSchema) bool { return strings.ToLower(t.Name) == query }); i >= 0 {
		return tools[i : i+1]
	}
	scores := map[string]float64{}
	for _, word := range strings.FieldsFunc(query, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) > 3 {
			word = strings.TrimSuffix(word, "s")
		}
		hits := map[string]float64{}
		for _, t := range tools {
			if strings.Contains(strings.ToLower(t.Name), word) {
				hits[t.Name] = 3
			} else if strings.Contains(strings.ToLower(t.Description), word) {
				hits[t.Name] = 1
			}
		}
		for name, weight := range hits {
			scores[name] += weight * math.Log1p(float64(len(tools))/float64(len(hits)))
		}
	}
	ranked := slices.DeleteFunc(slices.Clone(tools), func(t chat.ToolSchema) bool { return scores[t.Name] == 0 })
	slices.SortStableFunc(ranked, func(a, b chat.ToolSchema) int {
		return cmp.Or(cmp.Compare(scores[b.Name], scores[a.Name]), len(a.Name)-len(b.Name))
	})
	return ranked
}
