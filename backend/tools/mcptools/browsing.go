package mcptools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/mcp"
	"hermes/backend/tool"
)

type readArgs struct {
	URI string `json:"uri"`
}

type promptArgs struct {
	Name      string `json:"name"`
	Arguments object `json:"arguments,omitempty"`
}

// browsing returns the tools for a server's resources and prompts.
func (b Box) browsing(s *mcp.Server, has mcp.Listing) (tools []tool.Tool) {
	if has.Resources {
		tools = append(tools,
			reader(b, s, "list_resources", "List what this server has to read, and templates for more URIs.", listResources),
			reader(b, s, "read_resource", "Read one of this server's resources.", readResource))
	}
	if has.Prompts {
		tools = append(tools,
			reader(b, s, "list_prompts", "List this server's prompts and their arguments.", listPrompts),
			reader(b, s, "get_prompt", "Get one of this server's prompts, filled in.", getPrompt))
	}
	return tools
}

func reader[A any](b Box, s *mcp.Server, name, description string, read func(context.Context, *mcp.Server, A, *output) error) tool.Tool {
	return tool.New(tool.Spec[A]{
		Name: prefix(s) + name, Toolset: ToolsetOf(s.Name), Description: description, ReadOnly: true,
		Action: func(args A) (a approval.Action) {
			if wanted, ok := any(args).(readArgs); ok && s.Spec.URL == "" {
				a.Reads = files(wanted.URI)
			}
			return a
		},
		Run: func(ctx context.Context, _ tool.Call, args A) (tool.Result, error) {
			out := b.newOutput()
			if err := read(ctx, s, args, out); err != nil {
				return tool.Result{}, err
			}
			result, _ := out.result(false)
			return result, nil
		},
	})
}

func listResources(ctx context.Context, s *mcp.Server, _ struct{}, out *output) error {
	resources, err := s.Resources(ctx)
	if err != nil {
		return err
	}
	for _, r := range resources {
		out.say(entry(r.URI, r.Name, r.MIMEType, r.Description))
	}
	templates, _ := s.Templates(ctx) // many servers do not know the request
	for _, t := range templates {
		out.say(entry(t.URITemplate, t.Name, t.MIMEType, t.Description))
	}
	return nil
}

func readResource(ctx context.Context, s *mcp.Server, a readArgs, out *output) error {
	read, err := s.Read(ctx, a.URI)
	if err != nil {
		return err
	}
	for _, contents := range read.Contents {
		out.addResource(contents)
	}
	return nil
}

func listPrompts(ctx context.Context, s *mcp.Server, _ struct{}, out *output) error {
	prompts, err := s.Prompts(ctx)
	for _, p := range prompts {
		out.say(entry(p.Name, p.Description))
		for _, a := range p.Arguments {
			need := "optional"
			if a.Required {
				need = "required"
			}
			out.say("  " + entry(a.Name, need, a.Description))
		}
	}
	return err
}

func getPrompt(ctx context.Context, s *mcp.Server, a promptArgs, out *output) error {
	args := map[string]string{}
	for name, value := range a.Arguments {
		args[name] = fmt.Sprint(value)
	}
	prompt, err := s.Prompt(ctx, a.Name, args)
	if err != nil {
		return err
	}
	for _, m := range prompt.Messages {
		out.say("[" + string(m.Role) + "]")
		out.add(m.Content)
	}
	return nil
}

func entry(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " | ")
}
