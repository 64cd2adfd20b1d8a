package file_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/redact"
	"hermes/backend/tool"
	"hermes/backend/tools/file"
)

const secret = "correct-horse-battery"

type (
	args  = map[string]any
	files = map[string]string
)

// A project is a real folder, worked on through a Runner.
type project struct {
	*testing.T
	ctx    context.Context
	dir    string
	env    []string
	action approval.Action
	runner tool.Runner
}

// newProject skips every path that has "private" in its name.
func newProject(t *testing.T, content files) *project {
	p := &project{T: t, ctx: t.Context(), dir: t.TempDir(), env: os.Environ()}
	p.runner = tool.Runner{
		Tools: file.Tools(file.Options{
			Dir: func() string { return p.dir },
			Env: func() []string { return p.env },
			Skip: func() func(string) bool {
				return func(path string) bool { return strings.Contains(filepath.Base(path), "private") }
			},
		}),
		Approve: func(_ context.Context, a approval.Action) error { p.action = a; return nil },
		Secrets: new(redact.Masker),
	}
	p.runner.Secrets.Add(secret)
	for name, text := range content {
		p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
		p.must(os.WriteFile(p.path(name), []byte(text), 0o644))
	}
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// result is a call's message, with the model's part decoded.
type result struct {
	chat.Message
	value map[string]any
}

func (p *project) call(name string, a args) result {
	p.Helper()
	data, err := json.Marshal(a)
	p.must(err)
	r := result{Message: p.runner.Run(p.ctx, chat.ToolCall{Name: name, Args: string(data)}, nil)}
	p.must(json.Unmarshal([]byte(r.Text), &r.value))
	return r
}

// ok makes a call that must succeed, with each of the parts in its JSON.
func (p *project) ok(name string, a args, parts ...string) result {
	p.Helper()
	r := p.call(name, a)
	if r.Failed {
		p.Fatalf("%s failed: %s", name, r.Text)
	}
	p.contains(r.Text, parts...)
	return r
}

// fails makes a call that must fail, with each of the parts in its error.
func (p *project) fails(name string, a args, parts ...string) result {
	p.Helper()
	r := p.call(name, a)
	if !r.Failed {
		p.Fatalf("%s did not fail: %s", name, r.Text)
	}
	p.contains(r.Details.Error, parts...)
	return r
}

func (p *project) contains(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("%q is missing from %.2000s", part, text)
		}
	}
}

func (p *project) equal(got, want any) {
	p.Helper()
	if got != want {
		p.Errorf("got %#v, want %#v", got, want)
	}
}

// holds checks that the folder has exactly these regular files.
func (p *project) holds(want files) {
	p.Helper()
	got := files{}
	p.must(fs.WalkDir(os.DirFS(p.dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(p.path(name))
		got[name] = string(data)
		return err
	}))
	if !maps.Equal(got, want) {
		p.Errorf("the folder holds\n%q, want\n%q", got, want)
	}
}

func replace(path, old, repl string) args {
	return args{"path": path, "old_string": old, "new_string": repl}
}

func v4a(body string) args {
	return args{"mode": "patch", "patch": "*** Begin Patch\n" + body + "\n*** End Patch"}
}

func TestSchemas(t *testing.T) {
	p := newProject(t, nil)
	var got []string
	for _, s := range p.runner.Schemas() {
		var schema struct{ Required []string }
		p.must(json.Unmarshal(s.Parameters, &schema))
		got = append(got, s.Name+"("+strings.Join(schema.Required, ",")+")")
	}
	p.equal(strings.Join(got, " "), "read_file(path) write_file(path,content) patch() search_files(pattern)")
}

func TestEnvAndSkipAreOptional(t *testing.T) {
	p := newProject(t, files{"private.txt": "found\n"})
	p.runner.Tools = file.Tools(file.Options{Dir: func() string { return p.dir }})
	p.ok("search_files", args{"pattern": "found"}, `"total_count":1`)
}
