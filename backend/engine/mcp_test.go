package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	peers "hermes/e2e/mcp"
)

// toolResult runs one call, and returns what the model was told.
func (u *user) toolResult(name string, a args) string {
	u.Helper()
	u.turn("go", call(name, a), say("done"))
	return u.lastRequest().Last().Text
}

func (u *user) offeredMCP() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(u.lastRequest().Tools), func(name string) bool { return !strings.HasPrefix(name, "mcp") }), " ")
}

func (u *user) toolsSent() string {
	var body struct{ Tools json.RawMessage }
	u.must(json.Unmarshal(u.lastRequest().Body, &body))
	return string(body.Tools)
}

// serveMCP starts a server whose tools answer with their names and arguments.
func (u *user) serveMCP(names ...string) (add func(name string), address string) {
	server := sdk.NewServer(&sdk.Implementation{Name: "toy"}, nil)
	add = func(name string) {
		server.AddTool(&sdk.Tool{Name: name, Description: "Does " + name, InputSchema: json.RawMessage(`{"type":"object","properties":{"n":{"type":"integer"}}}`)},
			func(_ context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: name + " got " + string(req.Params.Arguments)}}}, nil
			})
	}
	for _, name := range names {
		add(name)
	}
	web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	u.Cleanup(func() {
		u.engine.MCP.Close()
		web.Close()
		for s := range server.Sessions() {
			s.Close()
		}
	})
	return add, web.URL
}

func TestMCPServerEverything(t *testing.T) {
	u := newUser(t, "")
	node, script := peers.Script(t, "server-everything")
	const secret = "made-up-server-token-0042"
	u.configure(fmt.Sprintf("mcp_servers:\n  all:\n    command: '%s'\n    args: ['%s']\n    env: {API_TOKEN: %s}\n    tools: {exclude: [gzip-*]}", node, script, secret))
	s, err := u.engine.MCP.Find("all")
	u.must(err)
	u.must(s.Connect(t.Context()))

	u.has(u.toolResult("mcp__all__get_sum", args{"a": "2", "b": 3}), "The sum of 2 and 3 is 5")
	u.has(u.offeredMCP(), "mcp_search mcp_call mcp__all__echo", "mcp__all__get_prompt")
	u.lacks(u.toolsSent(), "mcp__all__gzip", "$schema")
	u.has(u.toolResult("mcp__all__get_sum", args{"a": "two"}), `"success":false`)
	u.toolResult("mcp__all__get_tiny_image", nil)
	u.has(u.sent(), "image/png", "attached")
	u.equal(u.lastRequest().Last().Images, 1)
	u.lacks(u.toolResult("mcp__all__get_env", nil), secret)
	u.has(u.toolResult("mcp__all__list_resources", nil), "demo://resource/static/document/architecture.md", "demo://resource/dynamic/text/{resourceId}")
	u.has(u.toolResult("mcp__all__read_resource", args{"uri": "demo://resource/dynamic/text/7"}), "Resource 7")
	u.has(u.toolResult("mcp__all__list_prompts", nil), "args-prompt", "city | required")
	u.has(u.toolResult("mcp__all__get_prompt", args{"name": "args-prompt", "arguments": args{"city": "Oslo"}}), "Oslo")
	u.has(u.toolResult("mcp__all__echo", args{"message": strings.Repeat("long ", 12_000)}), "bytes omitted", "The whole text is saved as")
	u.has(u.enter(`/mcp prompt all args-prompt city="New York"`).Compose.Text, "New York")
	u.has(fmt.Sprint(u.enter("/mcp prompts all").Rows), "args-prompt city=… [state=…]")

	u.start("ask me", call("mcp__all__trigger_elicitation_request", nil), say("done"))
	q := u.question()
	u.has(q.Clarify[0].Question, "The MCP server all asks")
	replies := make([]chat.Reply, len(q.Clarify))
	replies[slices.IndexFunc(q.Clarify, func(c chat.Clarification) bool { return strings.Contains(c.Question, "full, legal name") })].Values = []string{"Ada"}
	u.must(u.chat.Answer(q.ID, chat.Answer{Replies: replies}))
	u.idle()
	u.has(u.lastRequest().Last().Text, "Ada")

	u.start("look", call("mcp__all__echo", args{"message": u.home.EnvFile()}), say("done"))
	q = u.question()
	u.has(fmt.Sprint(q.Approval.Paths), ".env")
	u.must(u.chat.Answer(q.ID, chat.Answer{Choice: chat.Deny}))
	u.idle()
	u.has(u.lastRequest().Last().Text, "Refused by the user")
}

func TestMCPChangesLeaveThePrefixAlone(t *testing.T) {
	u := newUser(t, "")
	add, address := u.serveMCP("first", "hidden")
	u.configure("mcp_servers: {toy: {url: '" + address + "', tools: {exclude: [hidden], resources: no, prompts: no}}}")
	u.enter("/reload-mcp")
	u.has(u.toolResult("mcp__toy__first", args{"n": "4"}), `first got {\"n\":4}`)
	u.has(u.toolResult("mcp_call", args{"name": "mcp__toy__hidden"}), "has no tool")
	before := u.toolsSent()

	add("second")
	u.engine.MCP.All()[0].Disconnect()
	u.has(u.toolResult("mcp_search", args{"query": "seconds", "server": "toy"}), "mcp__toy__second", `"integer"`)
	u.has(u.toolResult("mcp_call", args{"name": "mcp__toy__second", "arguments": `{"n": 12345678901234567}`}), "12345678901234567")
	u.equal(u.toolsSent(), before)

	u.has(fmt.Sprint(u.enter("/reload_mcp").Rows), "2 tools; connected")
	u.turn("and now", say("fine"))
	u.equal(u.offeredMCP(), "mcp_search mcp_call mcp__toy__first mcp__toy__second")

	u.enter("/tools disable mcp__toy__first")
	u.has(u.toolResult("mcp_call", args{"name": "mcp__toy__first"}), "knows no tool")
	u.equal(u.offeredMCP(), "mcp_search mcp_call mcp__toy__second")
}

func TestManyMCPToolsAreFoundBySearch(t *testing.T) {
	u := newUser(t, "")
	many := []string{"close_issue", "close-issue", "files." + strings.Repeat("very-", 20) + "long"}
	for i := range 150 {
		many = append(many, fmt.Sprint("list_issue_", i))
	}
	_, large := u.serveMCP(many...)
	_, small := u.serveMCP("ping")
	u.configure("mcp_servers: {large: {url: '" + large + "'}, my-small: {url: '" + small + "'}}")
	u.enter("/reload-mcp")
	u.has(u.toolResult("mcp_search", args{"query": "close an issue"}), `{"tools":[{"name":"mcp__large__close_issue"`, "mcp__large__close_issue_")
	u.equal(u.offeredMCP(), "mcp_search mcp_call mcp__my_small__ping")
	u.has(u.toolsSent(), "large: 153 tools to be found by search")

	var found struct{ Tools []struct{ Name string } }
	u.must(json.Unmarshal([]byte(u.toolResult("mcp_search", args{"query": "long"})), &found))
	u.equal(len(found.Tools[0].Name), 64)
	u.has(u.toolResult("mcp_call", args{"name": found.Tools[0].Name}), many[2]+" got {}")
}

func TestASilentMCPServerHoldsUpNothing(t *testing.T) {
	u := newUser(t, "mcp_servers: {mute: {command: sleep, args: [3600], connect_timeout: 3600}, gone: {command: 'false'}}")
	u.has(u.toolResult("read_file", args{"path": "notes.txt"}), "colour: red")
	u.equal(u.offeredMCP(), "mcp_search mcp_call")
	u.has(u.toolResult("mcp_search", args{"server": "gone"}), "exit code 1")
	u.has(fmt.Sprint(u.enter("/mcp").Rows), "failed", "mute", "starting")
}

func TestWhichMCPServersARunHas(t *testing.T) {
	u := newUser(t, "")
	_, address := u.serveMCP("x")
	entry := "{url: '" + address + "'}"
	for _, c := range []struct {
		settings string
		options  Options
		want     string
	}{
		{"platform_toolsets: {cli: [file, memory]}", Options{}, "mcp__a__x mcp__memory__x"},
		{"platform_toolsets: {cli: [hermes-cli, A]}", Options{}, "mcp__a__x"},
		{"platform_toolsets: {cli: [hermes-cli, no_mcp]}", Options{}, ""},
		{"agent: {disabled_toolsets: [memory, mcp-a]}", Options{}, "mcp__memory__x"},
		{"agent: {disabled_toolsets: [mcp]}", Options{}, ""},
		{"", Options{Toolsets: []string{"file"}}, ""},
		{"", Options{Toolsets: []string{"mcp-own"}, MCPServers: map[string]config.MCPServer{"Own": {URL: address}}}, "mcp__own__x"},
		{"", Options{NoMCP: true, MCPServers: map[string]config.MCPServer{"own": {URL: address}}}, ""},
	} {
		u.configure("mcp_servers: {a: " + entry + ", memory: " + entry + ", spare: {enabled: no, command: 'false'}}\n" + c.settings)
		c.options.Surface = Pipe()
		e, err := Open(u.home, c.options)
		u.must(err)
		u.Cleanup(func() { u.must(e.Close()) })
		u.equal(len(e.UnknownToolsets()), 0)
		u.engine = e
		u.use(e.NewChat(u.dir))
		u.enter("/reload-mcp")
		u.turn("hello", say("hello"))
		u.equal(strings.TrimPrefix(u.offeredMCP(), "mcp_search mcp_call "), c.want)
	}
}

func TestATurnDoesNotWaitForANewMCPServer(t *testing.T) {
	u := newUser(t, "")
	_, address := u.serveMCP("late")
	// It answers only once the model has been asked. A turn that gave up on it first would leave a note in the cache.
	asked := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-asked:
			target, _ := url.Parse(address)
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	}))
	u.Cleanup(func() {
		u.engine.MCP.Close()
		slow.Close()
	})
	u.configure("mcp_servers: {toy: {url: '" + slow.URL + "', connect_timeout: 3600}}")
	u.turn("hello", say("hello"))
	u.has(u.toolsSent(), "toy: had not started yet")
	u.equal(fsutil.IsDir(u.home.Path("cache", "mcp")), false)
	u.has(fmt.Sprint(u.enter("/mcp").Rows), "starting")

	before := u.toolsSent()
	close(asked)
	u.has(u.toolResult("mcp_search", args{"server": "toy", "query": "late"}), "mcp__toy__late")
	u.has(u.toolResult("mcp_call", args{"name": "mcp__toy__late"}), "late got")
	u.equal(u.toolsSent(), before)
	u.use(u.engine.NewChat(u.dir))
	u.turn("hello", say("hello"))
	u.equal(u.offeredMCP(), "mcp_search mcp_call mcp__toy__late")
}
