package research

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/tool"
	"hermes/backend/websearch"
)

type searchArgs struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitempty" jsonschema:"5 by default, up to 100"`
}

func (o Options) searchTool() tool.Tool {
	return tool.New(tool.Spec[searchArgs]{
		Name: "web_search", Toolset: toolset, ReadOnly: true, Run: o.search,
		Description: "Search the web for titles, addresses and excerpts. Read a result with web_extract.",
		Check: func() error {
			_, err := websearch.For(o.Settings())
			return err
		},
	})
}

func (o Options) search(ctx context.Context, _ tool.Call, a searchArgs) (tool.Result, error) {
	searcher, err := websearch.For(o.Settings())
	switch query := strings.TrimSpace(a.Query); {
	case err != nil:
		return tool.Result{}, err
	case query == "":
		return tool.Result{}, errors.New("the query is empty")
	case o.Client().Mask(query) != query:
		return tool.Result{}, errors.New("the query has an API key or another secret in it, so it is not sent")
	}
	results, err := searcher.Search(ctx, a.Query, min(max(cmp.Or(a.Limit, 5), 1), 100))
	if err != nil {
		return tool.Result{}, err
	}
	var lines []string
	for _, r := range results {
		lines = append(lines, r.Title+"\n"+r.URL)
	}
	return tool.Result{
		Value:   map[string]any{"success": true, "data": map[string]any{"web": results}},
		Details: chat.Details{Summary: english.Plural(len(results), "result", ""), Output: strings.Join(lines, "\n\n")},
	}, nil
}
