package e2e

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	acp "github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// editor is the SDK's client, talking to `hermes acp`.
type editor struct {
	acp.Client // nil, since it offers no files and no terminals
	*user
	ctx   context.Context
	conn  *acp.ClientSideConnection
	id    acp.SessionId
	quit  func()
	picks chan string
	// updates has each as a line of JSON, and words what the agent said.
	updates, words output
}

func (u *user) editor() *editor {
	u.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	e := &editor{user: u, ctx: ctx, picks: make(chan string, 9)}
	cmd := exec.CommandContext(ctx, binary, "acp")
	cmd.Dir, cmd.Env, cmd.Stderr = u.home, u.env, os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	e.must(cmd.Start())
	e.quit = func() {
		if in.Close(); cmd.ProcessState == nil {
			<-e.conn.Done()
			e.must(cmd.Wait())
		}
	}
	u.Cleanup(cancel)
	u.Cleanup(e.quit)
	e.conn = acp.NewClientSideConnection(e, in, out)
	hello, err := e.conn.Initialize(ctx, acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber})
	e.must(err)
	u.equal(hello.AgentCapabilities.LoadSession, true)
	return e
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) SessionUpdate(_ context.Context, n acp.SessionNotification) error {
	if chunk := n.Update.AgentMessageChunk; chunk != nil {
		_, _ = io.WriteString(&e.words, chunk.Content.Text.Text)
	}
	return json.NewEncoder(&e.updates).Encode(n.Update)
}

func (e *editor) RequestPermission(ctx context.Context, r acp.RequestPermissionRequest) (acp.RequestPermissionResponse, error) {
	_ = json.NewEncoder(&e.updates).Encode(r)
	select {
	case pick := <-e.picks:
		return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeSelected(acp.PermissionOptionId(pick))}, nil
	case <-ctx.Done():
		return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}, nil
	}
}

func (e *editor) begin(servers ...acp.McpServer) *editor {
	e.Helper()
	s, err := e.conn.NewSession(e.ctx, acp.NewSessionRequest{Cwd: e.dir, McpServers: append([]acp.McpServer{}, servers...)})
	e.must(err)
	e.id = s.SessionId
	return e
}

// prompt returns the reason for stopping, or the error.
func (e *editor) prompt(text string, more ...acp.ContentBlock) string {
	reply, err := e.conn.Prompt(e.ctx, acp.PromptRequest{SessionId: e.id, Prompt: append([]acp.ContentBlock{acp.TextBlock(text)}, more...)})
	if err != nil {
		return err.Error()
	}
	return string(reply.StopReason)
}

func (e *editor) turn(text string, steps ...step) {
	e.Helper()
	e.model.Script(steps...)
	e.equal(e.prompt(text), "end_turn")
}

// got checks that one update has all the parts.
func (e *editor) got(parts ...string) {
	e.Helper()
lines:
	for line := range strings.Lines(e.updates.String()) {
		for _, part := range parts {
			if !strings.Contains(line, part) {
				continue lines
			}
		}
		return
	}
	e.Errorf("no update has %q:\n%s", parts, e.updates.String())
}

// cancelAt sends a prompt, and cancels it once an update has some text.
func (e *editor) cancelAt(text string, steps ...step) {
	e.Helper()
	e.model.Script(steps...)
	stopped := make(chan string, 1)
	go func() { stopped <- e.prompt("go") }()
	e.until("the editor has "+text, func() bool { return strings.Contains(e.updates.String(), text) })
	e.must(e.conn.Cancel(e.ctx, acp.CancelNotification{SessionId: e.id}))
	e.equal(<-stopped, "cancelled")
}

func TestAnEditorFollowsATurnAndLoadsItLater(t *testing.T) {
	u := newUser(t)
	e := u.editor().begin()
	e.turn("Make it blue",
		call("todo", args{"todos": []args{{"id": "1", "content": "Recolour", "status": "in_progress"}}}),
		call("read_file", args{"path": "notes.txt"}),
		call("patch", args{"path": "notes.txt", "old_string": "red", "new_string": "blue"}),
		call("write_file", args{"path": "new.txt", "content": "no newline"}),
		call("read_file", args{"path": "gone.txt"}), shell("echo printed"),
		step{Reasoning: "So be it.", Text: "It is blue now.", ChunkDelayMs: 1})
	notes, _ := json.Marshal(u.path("notes.txt"))
	check := func(e *editor) {
		u.equal(e.words.String(), "It is blue now.")
		e.got(`"agent_thought_chunk"`)
		e.got(`"plan"`, "Recolour", "in_progress")
		e.got(`"tool_call"`, `"kind":"read"`, "Reading notes.txt", string(notes))
		e.got(`"type":"diff"`, `"oldText":"colour: red\n"`, `"newText":"colour: blue\n"`, `"line":1`, string(notes), "completed")
		e.got(`"newText":"no newline","path"`)
		e.got(`"status":"failed"`, "gone.txt")
		e.got(`"kind":"execute"`, "Running echo printed")
		e.got("completed", "```\\nprinted\\n```")
	}
	check(e)
	u.lacks(e.updates.String(), "user_message_chunk")
	e.quit()

	later := u.editor()
	list, err := later.conn.ListSessions(later.ctx, acp.ListSessionsRequest{Cwd: &u.dir})
	later.must(err)
	u.equal(len(list.Sessions), 1)
	later.id = list.Sessions[0].SessionId
	_, err = later.conn.LoadSession(later.ctx, acp.LoadSessionRequest{SessionId: later.id, Cwd: u.dir, McpServers: []acp.McpServer{}})
	later.must(err)
	check(later)
	later.got("user_message_chunk", "Make it blue")
	later.turn("And then?", step{Text: "Done.", WithTools: true})
	u.has(u.history(), "Make it blue", "It is blue now.", "And then?")

	_, err = later.conn.DeleteSession(later.ctx, acp.DeleteSessionRequest{SessionId: later.id})
	later.must(err)
	u.has(later.prompt("hello?"), "is not open")
	_, err = later.conn.ResumeSession(later.ctx, acp.ResumeSessionRequest{SessionId: later.id, Cwd: u.dir})
	u.has(fmt.Sprint(err), "-32002")
}

func TestAnEditorIsAskedForPermission(t *testing.T) {
	u := newUser(t)
	u.configure("approvals:\n  ask: ['touch *']\n")
	e := u.editor().begin()
	for _, pick := range []string{"deny", "made up", "once"} {
		e.picks <- pick
		e.turn("go", shell("touch made"), step{Text: "ok", WithTools: true})
		_, err := os.Stat(u.path("made"))
		u.equal(err == nil, pick == "once")
	}
	e.got(`"allow_once"`, `"reject_once"`, "Needs your approval", "touch made", `"pending"`)

	e.cancelAt(`touch never\n`, shell("touch never"))
	_, err := os.Stat(u.path("never"))
	u.equal(os.IsNotExist(err), true)
}

func TestAnEditorCancels(t *testing.T) {
	e := newUser(t).editor().begin()
	e.cancelAt("thinking", step{Text: "thinking", Hold: true})
	e.cancelAt(`begun\n`, shell("echo begun; sleep 600"))
	e.got(`"status":"failed"`)
	e.turn("again", say(" and done"))
	e.equal(e.words.String(), "thinkingand done")
}

func TestCommandsQuestionsAndFailuresInAnEditor(t *testing.T) {
	u := newUser(t)
	e := u.editor().begin()
	u.until("the commands are listed", func() bool { return strings.Contains(e.updates.String(), `"name":"compress"`) })
	e.turn("/title Colours")
	e.got("session_info_update", "Colours")
	e.turn("/help")
	u.has(e.words.String(), "```", "/undo")
	u.lacks(e.words.String()+e.updates.String(), "/clear", `"name":"clear"`, "\x1b")
	u.has(e.prompt("/nonsense"), "there is no command /nonsense")
	_, err := e.conn.SetSessionMode(e.ctx, acp.SetSessionModeRequest{SessionId: e.id, ModeId: "yolo"})
	e.must(err)
	e.turn("/status")
	e.got("current_mode_update", "yolo")

	e.turn("paint", call("clarify", args{"questions": []args{{"question": "Which?", "choices": []string{"red", "blue"}}, {"question": "Why?"}}}), say("Painted."))
	e.turn("2")
	e.turn("it is calm")
	u.has(e.words.String(), "Which?\n\n1. red\n2. blue", "Why?", "Painted.")
	u.has(u.lastRequest().Last().Text, `"blue"`, "it is calm")

	u.model.Script(step{Status: 401, Error: "the key is wrong"})
	u.has(e.prompt("go"), "the key is wrong")
	e.turn("/usage")
	e.turn("/retry", say("Better."))
	u.has(e.words.String(), "Better.")
}

func TestWhatAnEditorAttaches(t *testing.T) {
	u := newUser(t)
	u.write("two words.txt", "first\nsecond\nthird\n")
	uri := func(name, lines string) string {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(u.path(name)), "/"), Fragment: lines}).String()
	}
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4)))
	e := u.editor().begin()
	u.has(e.prompt("look", acp.ImageBlock("AAAA", "image/png")), "not a PNG")
	u.model.Script(say("Seen."))
	u.equal(e.prompt("Compare",
		acp.ResourceBlock(acp.EmbeddedResourceResource{TextResourceContents: &acp.TextResourceContents{Uri: uri("notes.txt", ""), Text: "unsaved ```"}}),
		acp.TextBlock("with"), acp.ResourceLinkBlock("two words.txt", uri("two words.txt", "L2:2")),
		acp.ResourceBlock(acp.EmbeddedResourceResource{BlobResourceContents: &acp.BlobResourceContents{Uri: "mail:/a.bin", Blob: "AAAA"}}),
		acp.ImageBlock(base64.StdEncoding.EncodeToString(picture.Bytes()), "image/png"),
	), "end_turn")
	sent := u.lastRequest().Last()
	u.has(sent.Text, "Compare "+u.path("notes.txt")+" with", "a.bin", "````\nunsaved ```\n````", "second")
	u.lacks(sent.Text, "third")
	u.equal(sent.Images, 1)
}

func TestAnEditorIsToldWhatIsMissing(t *testing.T) {
	u := newUser(t)
	u.write("~/.hermes/config.yaml", "")
	e := u.editor()
	for dir, want := range map[string]string{u.dir: "hermes model", "project": "whole path"} {
		_, err := e.conn.NewSession(e.ctx, acp.NewSessionRequest{Cwd: dir, McpServers: []acp.McpServer{}})
		u.has(fmt.Sprint(err), want)
	}
	u.env = append(u.env, "HERMES_NESTED=1")
	u.has(u.run(1, "acp").stderr, "its own approvals")
}

func TestAnEditorsServersAreForItsSessionAlone(t *testing.T) {
	u := newUser(t)
	server := mcp.NewServer(&mcp.Implementation{Name: "ide"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "project"}, func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "it is " + r.Extra.Header.Get("X-Project")}}}, nil, nil
	})
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(site.Close)
	e := u.editor().begin(acp.McpServer{Http: &acp.McpServerHttpInline{
		Type: "http", Name: "IDE", Url: site.URL, Headers: []acp.HttpHeader{{Name: "X-Project", Value: "shop"}},
	}})
	e.turn("which?", call("mcp__ide__project", args{}), say("Shop."))
	u.has(u.lastRequest().Last().Text, "it is shop")
	e.begin().turn("and here?", say("None."))
	u.lacks(u.lastTools(), "mcp_", "tool_search")
}

func TestAnEditorsMessagePastTheLimitEndsTheConnectionWithTheReason(t *testing.T) {
	u := newUser(t)
	u.stdin = "\n" + strings.Repeat("x", 10<<20) + "\n"
	u.has(u.run(1, "acp").stderr, "limit of 10 MiB")
}
