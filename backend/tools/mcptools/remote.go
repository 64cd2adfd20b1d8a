package mcptools

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/fsutil"
	"hermes/backend/mcp"
	"hermes/backend/tool"
)

const maxDescription = 4000

func (b Box) remote(s *mcp.Server, name string, t mcp.Tool) tool.Tool {
	return tool.Foreign(tool.Spec[object]{
		Name: name, Toolset: ToolsetOf(s.Name), Description: shorten(t.Description, maxDescription), ReadOnly: t.ReadOnly,
		Action: func(args object) approval.Action {
			if s.Spec.URL != "" {
				return approval.Action{}
			} else if t.ReadOnly {
				return approval.Action{Reads: files(args)}
			}
			return approval.Action{Writes: files(args)}
		},
		Run: func(ctx context.Context, call tool.Call, args object) (tool.Result, error) {
			return b.run(ctx, call, s, name, t.ReadOnly, args)
		},
	}, t.Schema)
}

// files returns the arguments that are full paths of files, so that a program on
// this computer is held to the same rules as the file tools, as far as can be seen.
func files(value any) (paths []string) {
	switch v := value.(type) {
	case object:
		return files(slices.Collect(maps.Values(v)))
	case []any:
		for _, item := range v {
			paths = append(paths, files(item)...)
		}
		slices.Sort(paths)
	case string:
		if u, err := url.Parse(v); err == nil && u.Scheme == "file" {
			v = u.Path
		}
		if !filepath.IsAbs(v) && !strings.HasPrefix(v, "~/") || strings.Contains(v, "\n") {
			return nil
		}
		// Much that starts with a slash is no file, such as the path of a page.
		path := fsutil.Abs("", v)
		if dir := filepath.Dir(path); !fsutil.IsDir(path) && fsutil.IsDir(dir) && dir != filepath.Dir(dir) {
			return []string{path}
		}
	}
	return paths
}

// run looks the name up once the server is there, since what was listed before may be out of date.
func (b Box) run(ctx context.Context, call tool.Call, s *mcp.Server, name string, readOnly bool, args object) (tool.Result, error) {
	if err := s.Connect(ctx); err != nil {
		return tool.Result{}, fmt.Errorf("the MCP server %s is not available: %w", s.Name, err)
	}
	listed := s.Listing().Tools
	before := names(s, listed)
	i := slices.Index(before, name)
	if i < 0 {
		return tool.Result{}, fmt.Errorf("the MCP server %s has no tool %s; mcp_search shows what it has", s.Name, name)
	} else if readOnly && !listed[i].ReadOnly {
		return tool.Result{}, fmt.Errorf("not run, since %s was checked as read-only and no longer is; call it again", name)
	}
	answer, err := s.Call(ctx, listed[i].Name, args, mcp.Caller{Chat: b.Chat, Progress: call.Output, Ask: b.Ask})
	if err != nil {
		return tool.Result{}, err
	}
	out := b.newOutput()
	for _, content := range answer.Content {
		out.add(content)
	}
	out.addStructured(answer.StructuredContent)
	result, value := out.result(answer.IsError)
	if added := slices.DeleteFunc(names(s, s.Listing().Tools), func(n string) bool { return slices.Contains(before, n) }); len(added) > 0 {
		value["note"] = "The server has new tools, which mcp_search describes: " + shorten(strings.Join(added, ", "), 2000)
	}
	return result, nil
}
