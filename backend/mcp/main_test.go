package mcp

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"hermes/backend/config"
	"hermes/backend/redact"
)

// TestMain also plays the programs that the tests start.
func TestMain(m *testing.M) {
	switch append(os.Args, "")[1] {
	case "conform":
		if err := conform(os.Args[2], os.Args[3]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	case "serve":
		fmt.Println("Listening on stdio\r\n{\"level\": \"info\"}")
		_ = toyServer(nil).Run(context.Background(), &sdk.StdioTransport{})
	case "hang":
		time.Sleep(time.Hour)
	default:
		goleak.VerifyTestMain(m)
	}
}

func toyServer(options *sdk.ServerOptions) *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "toy"}, options)
	add := func(name string, do func(context.Context) string) {
		sdk.AddTool(s, &sdk.Tool{Name: name}, func(ctx context.Context, _ *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: do(ctx)}}}, nil, nil
		})
	}
	add("pid", func(context.Context) string { return fmt.Sprint(os.Getpid()) })
	add("env", func(context.Context) string { return strings.Join(os.Environ(), "\n") })
	add("stall", func(ctx context.Context) string { <-ctx.Done(); return "" })
	add("grow", func(context.Context) string { add("grown", func(context.Context) string { return "new" }); return "" })
	add("spawn", func(context.Context) string {
		helper := exec.Command(os.Args[0], "hang")
		if err := helper.Start(); err != nil {
			return err.Error()
		}
		return fmt.Sprint(helper.Process.Pid)
	})
	add("crash", func(context.Context) string {
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(3)
		return ""
	})
	return s
}

func poolIn(dir string) *Pool {
	home := config.Home{Root: dir, Dir: dir}
	live := config.NewLive(home)
	return NewPool(Options{
		Home: home, Version: "test", Secrets: &redact.Masker{}, Log: slog.New(slog.DiscardHandler),
		Servers: func() map[string]config.MCPServer { return live.LastGood().MCPServers },
		Env:     func() []string { return []string{"PATH=" + os.Getenv("PATH"), "LANG=C", "DATABASE_URL=private"} },
	})
}

// browse signs in as a person would whose browser consents at once.
func browse(ctx context.Context, s *Server) error {
	page, err := s.BeginSignIn(ctx)
	if err != nil {
		return err
	}
	resp, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(page)
	if err != nil {
		return err
	}
	resp.Body.Close()
	return s.AwaitSignIn(ctx)
}

type rig struct {
	*testing.T
	pool *Pool
}

func newRig(t *testing.T) rig {
	t.Parallel()
	return rig{T: t}.in(t.TempDir())
}

// in is another process with a home.
func (r rig) in(dir string) rig {
	r.pool = poolIn(dir)
	r.Cleanup(r.pool.Close)
	return r
}

// server writes a config.yaml with one server, in which $SELF stands for this program.
func (r rig) server(entry string) *Server {
	r.Helper()
	self, err := os.Executable()
	r.must(err)
	r.must(os.WriteFile(r.pool.Home.ConfigFile(), []byte("mcp_servers:\n  Toy: {"+strings.ReplaceAll(entry, "$SELF", "'"+self+"'")+"}\n"), 0o600))
	s, err := r.pool.Find("toy")
	r.must(err)
	return s
}

func (r rig) call(s *Server, name string) string {
	r.Helper()
	result, err := s.Call(r.Context(), name, map[string]any{}, Caller{})
	r.must(err)
	return result.Content[0].(*sdk.TextContent).Text
}

func (r rig) fails(s *Server, name string, parts ...string) {
	r.Helper()
	_, err := s.Call(r.Context(), name, map[string]any{}, Caller{})
	r.has(fmt.Sprint(err), parts...)
}

func (r rig) until(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("gave up waiting until", what)
		}
	}
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) equal(got, want any) {
	r.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.Errorf("got %v, want %v", got, want)
	}
}

func (r rig) has(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func toolNames(s *Server) (names []string) {
	for _, t := range s.Listing().Tools {
		names = append(names, t.Name)
	}
	return names
}
