package platform_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/mattermost/mattermost/server/public/model"

	"hermes/backend/platform"
	"hermes/e2e/botserver"
)

// Mattermost's own library is too heavy to link, so here it vouches for the loopback server and for the adapter's calls.
func TestMattermostsLibraryAgreesWithTheServerAndTheAdapter(t *testing.T) {
	each(t, func(r *rig) {
		var ours, theirs sync.Map
		r.connect(map[string]string{"MATTERMOST_URL": r.tapMattermost(&ours)})
		r.useMattermostsLibrary(r.tapMattermost(&theirs))

		first := r.listen()
		in := r.hear(botserver.Post{Chat: "new300", File: &botserver.File{Name: "a.txt", Data: []byte("x")}})
		file, err := r.Fetch(r.ctx, in.Files[0])
		r.must(err)
		r.must(file.Close())
		r.must(r.Typing(r.ctx, in.Place))
		sent := r.send(platform.Outgoing{Text: "one", File: &platform.Upload{Name: "b.txt", Data: []byte("y")}})
		r.must(r.Edit(r.ctx, sent.ID, platform.Outgoing{Place: r.place(), Text: "two"}))
		first.stop()
		r.Say(r.by(botserver.Post{Text: "missed"}))
		r.listen()

		for name, pair := range map[string][2]*sync.Map{"adapter": {&ours, &theirs}, "library": {&theirs, &ours}} {
			for call := range pair[0].Range {
				if _, both := pair[1].Load(call); !both {
					r.Errorf("only the %s calls %s", name, call)
				}
			}
		}
	}, "mattermost")
}

// tapMattermost returns an address before the server. It notes each call, whose JSON must fit the library's type for it.
func (r *rig) tapMattermost(calls *sync.Map) string {
	target, err := url.Parse(r.URL)
	r.must(err)
	proxy, id := httputil.NewSingleHostReverseProxy(target), regexp.MustCompile(`/(posts|files|channels)/[^/]+`)
	tap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		call := request.Method + " " + id.ReplaceAllString(strings.TrimPrefix(request.URL.Path, model.APIURLSuffix), "/$1/ID")
		calls.Store(call, true)
		types := map[string]any{"POST /posts": new(model.Post), "PUT /posts/ID/patch": new(model.PostPatch), "POST /users/me/typing": new(model.TypingRequest)}
		if into := types[call]; into != nil {
			body, _ := io.ReadAll(request.Body)
			strict := json.NewDecoder(bytes.NewReader(body))
			strict.DisallowUnknownFields()
			if err := strict.Decode(into); err != nil {
				r.Errorf("%s: %v", call, err)
			}
			request.Body = io.NopCloser(bytes.NewReader(body))
		}
		proxy.ServeHTTP(w, request)
	}))
	r.Cleanup(tap.Close)
	return tap.URL
}

func (r *rig) useMattermostsLibrary(address string) {
	c := model.NewAPIv4Client(address)
	c.SetToken(r.Env()[r.secret])
	const tokenInHeader = true // as the adapter has it
	socket, err := model.NewReliableWebSocketClientWithDialer(new(websocket.Dialer), strings.Replace(address, "http", "ws", 1), c.AuthToken, "", 0, tokenInHeader)
	r.must(err)
	defer socket.Close()
	next := func(want model.WebsocketEventType) map[string]any {
		_, frame, err := socket.Conn.NextReader()
		r.must(err)
		e, err := model.WebSocketEventFromJSON(frame)
		if r.must(err); e.EventType() != want {
			r.Fatalf("the library got %s, want %s", e.EventType(), want)
		}
		return e.GetData()
	}
	next(model.WebsocketEventHello)
	r.Say(r.by(botserver.Post{Group: "team", Text: "hello", File: &botserver.File{Name: "a.txt", Data: []byte("x")}}))
	var heard model.Post
	r.must(json.Unmarshal([]byte(next(model.WebsocketEventPosted)["post"].(string)), &heard))

	me, _, err := c.GetMe(r.ctx, "")
	r.must(err)
	channel, _, err := c.GetChannel(r.ctx, heard.ChannelId)
	r.must(err)
	joined, _, err := c.GetChannelsForUserWithLastDeleteAt(r.ctx, model.Me, 0)
	r.must(err)
	since, _, err := c.GetPostsSince(r.ctx, channel.Id, heard.CreateAt-1, false)
	r.must(err)
	data, _, err := c.GetFile(r.ctx, heard.Metadata.Files[0].Id)
	r.must(err)
	if me.Username != "hermes" || heard.UserId != r.user || !channel.IsOpen() || joined[0].LastPostAt != heard.CreateAt || since.Posts[heard.Id].Message != "hello" || string(data) != "x" {
		r.Errorf("the library read %+v in %+v", &heard, channel)
	}

	_, err = c.PublishUserTyping(r.ctx, model.Me, model.TypingRequest{ChannelId: channel.Id})
	r.must(err)
	stored, _, err := c.UploadFile(r.ctx, []byte("y"), channel.Id, "b.txt")
	r.must(err)
	sent, _, err := c.CreatePost(r.ctx, &model.Post{ChannelId: channel.Id, RootId: heard.Id, Message: "one", FileIds: []string{stored.FileInfos[0].Id}})
	r.must(err)
	_, _, err = c.PatchPost(r.ctx, sent.Id, &model.PostPatch{Message: new("two")})
	r.must(err)
	if m := r.Messages(channel.Id)[0]; m.Text != "two" || m.Thread != heard.Id || m.File == nil || r.Typed(channel.Id) != 1 {
		r.Errorf("the library wrote %+v", m)
	}
}
