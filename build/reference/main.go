// Command reference writes docs/reference from the code. Run it from the repository's root.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"hermes/backend/cli"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/engine"
)

func main() {
	all, err := pages()
	for name, text := range all {
		err = cmp.Or(err, os.WriteFile(filepath.Join("docs", "reference", name), []byte(text), 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func pages() (map[string]string, error) {
	dir, err := os.MkdirTemp("", "hermes-reference-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	home := config.Home{Root: dir, Dir: dir, Profile: config.DefaultProfile}
	commandsPage, err := commands(home)
	if err != nil {
		return nil, err
	}
	toolsPage, err := tools(home)
	return map[string]string{"commands.md": commandsPage, "tools.md": toolsPage, "settings.md": settings()}, err
}

type page struct{ strings.Builder }

func newPage(title, intro string) *page {
	p := &page{}
	fmt.Fprintf(p, "<!-- Written by `make reference`. Do not edit. -->\n# %s\n\n%s\n", title, intro)
	return p
}

func (p *page) table(columns ...string) {
	p.WriteString("\n")
	p.row(columns...)
	p.WriteString(strings.Repeat("|---", len(columns)) + "|\n")
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		p.WriteString("| " + strings.NewReplacer("|", `\|`, "\n", " ").Replace(cell) + " ")
	}
	p.WriteString("|\n")
}

func code(text string) string { return "`" + strings.TrimSpace(text) + "`" }

func commands(home config.Home) (string, error) {
	all, err := cli.SlashCommands(home)
	p := newPage("Slash commands", "[Conversations](../conversations.md#slash-commands) says how they are typed. `hermes commands --json` gives this list to a script.")
	for _, topic := range command.Topics() {
		fmt.Fprintf(p, "\n## %s\n", topic)
		p.table("Command", "Does", "Only in the")
		for _, c := range all {
			if c.Topic != topic {
				continue
			}
			names, only := []string{code("/" + c.Name + " " + c.Args)}, ""
			for _, alias := range c.Aliases {
				names = append(names, code("/"+alias))
			}
			if len(c.Surfaces) < 3 {
				only = strings.Join(c.Surfaces, ", ")
			}
			p.row(strings.Join(names, ", "), c.Summary, only)
		}
	}
	return p.String(), err
}

func tools(home config.Home) (string, error) {
	e, err := engine.Open(home, engine.Options{Surface: engine.Window(), NoConfig: true})
	if err != nil {
		return "", err
	}
	defer e.Close()
	p := newPage("Tools", "Each as the model is told of it, with required parameters in bold. [Tools](../tools.md) has their behaviour and limits.")
	for _, t := range e.Catalog() {
		var parameters jsonschema.Schema
		if err := json.Unmarshal(t.Schema().Parameters, &parameters); err != nil {
			return "", err
		}
		first, rest, more := strings.Cut(t.Schema().Description, "\n")
		if fmt.Fprintf(p, "\n## %s\n\nToolset %s. %s\n", t.Name, code(t.Toolset), first); more {
			fmt.Fprintf(p, "\n```text\n%s\n```\n", rest)
		}
		if len(parameters.Properties) > 0 {
			p.table("Parameter", "Type", "Meaning")
			p.parameters("", &parameters)
		}
	}
	return p.String(), nil
}

func (p *page) parameters(prefix string, object *jsonschema.Schema) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		s, label := object.Properties[name], code(prefix+name)
		if slices.Contains(object.Required, name) {
			label = "**" + label + "**"
		}
		kind := cmp.Or(s.Type, strings.Join(s.Types, " or "))
		var choices []string
		for _, value := range s.Enum {
			choices = append(choices, code(fmt.Sprint(value)))
		}
		p.row(label, cmp.Or(strings.Join(choices, ", "), kind), s.Description)
		if p.parameters(prefix+name+".", s); s.Items != nil {
			p.parameters(prefix+name+"[].", s.Items)
		}
	}
}

func settings() string {
	p := newPage("Settings", "The keys of [`config.yaml`](../configuration.md#configyaml), in the order of the window's settings page. Those in capitals are variables of `.env`.")
	for _, section := range config.Schema() {
		fmt.Fprintf(p, "\n## %s\n", section.Label)
		p.table("Key", "Default", "Values", "Meaning")
		for _, group := range section.Groups {
			for _, f := range group.Fields {
				p.row(code(f.Key), unset(f), values(f), f.Label+". "+f.Help)
			}
		}
	}
	return p.String()
}

// unset leaves out the Blank of a typed value, which may be only an example.
func unset(f config.Field) string {
	if f.Default != nil {
		return code(fmt.Sprint(f.Default))
	} else if f.Type == config.List || f.Type == config.Text || f.InEnv() {
		return ""
	}
	return f.Blank
}

func values(f config.Field) string {
	var choices []string
	for _, c := range f.Choices {
		choices = append(choices, code(c.Value))
	}
	switch f.Type {
	case config.Count, config.Number, config.Seconds:
		return strings.TrimSpace(fmt.Sprintf("%d to %d %s", f.Min, f.Max, cmp.Or(map[config.Type]string{config.Seconds: "seconds"}[f.Type], f.Unit)))
	case config.Switch:
		return "`true`, `false`"
	case config.List, config.Toolsets, config.ModelList:
		return "a list"
	}
	return strings.Join(choices, ", ")
}
