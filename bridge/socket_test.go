package bridge_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"hermes/backend/chat"
	"hermes/bridge"
)

type frontEnd struct {
	*testing.T
	conn *websocket.Conn
	// unread holds the frames that no call of next has wanted yet.
	unread []bridge.Frame
}

func connect(t *testing.T) *frontEnd {
	t.Helper()
	return connectTo(t, listen(t, nil))
}

func connectTo(t *testing.T, server *bridge.Server) *frontEnd {
	t.Helper()
	conn, err := dial(t, server, server.Address().Secret, "wails://wails")
	if err != nil {
		t.Fatal(err)
	}
	return &frontEnd{T: t, conn: conn}
}

func (f *frontEnd) send(r bridge.Request) {
	f.Helper()
	if err := wsjson.Write(f.Context(), f.conn, r); err != nil {
		f.Fatal(err)
	}
}

func (f *frontEnd) next(wanted func(bridge.Frame) bool) bridge.Frame {
	f.Helper()
	ctx, cancel := context.WithTimeout(f.Context(), time.Minute)
	defer cancel()
	for {
		if i := slices.IndexFunc(f.unread, wanted); i >= 0 {
			frame := f.unread[i]
			f.unread = slices.Delete(f.unread, i, i+1)
			return frame
		}
		var frame bridge.Frame
		if err := wsjson.Read(ctx, f.conn, &frame); err != nil {
			f.Fatal(err)
		}
		f.unread = append(f.unread, frame)
	}
}

func (f *frontEnd) call(name string, args ...any) bridge.Frame {
	f.Helper()
	return f.ask(request(name, args...))
}

func request(name string, args ...any) bridge.Request {
	r := bridge.Request{ID: 1, Call: name}
	for _, arg := range args {
		data, _ := json.Marshal(arg)
		r.Args = append(r.Args, data)
	}
	return r
}

func (f *frontEnd) ask(r bridge.Request) bridge.Frame {
	f.Helper()
	f.send(r)
	return f.next(func(frame bridge.Frame) bool { return frame.ID == r.ID })
}

func TestBadCallsAreAnsweredAndTheSocketLivesOn(t *testing.T) {
	f := connect(t)
	dir := t.TempDir()
	for want, frame := range map[string]bridge.Frame{
		"no method":          f.call("Agent.with"),
		"takes 1 arguments":  f.call("Sessions.New"),
		"argument 1":         f.call("Sessions.List", "ten"),
		"there is no folder": f.call("Sessions.New", filepath.Join(dir, "gone")),
		"not an ordinary":    f.call("Agent.ReadImage", dir),
	} {
		if !strings.Contains(frame.Error, want) {
			t.Errorf("the error %q lacks %q", frame.Error, want)
		}
	}
	if frame := f.call("Sessions.New", dir); frame.Error != "" || frame.Result == "" {
		t.Errorf("a good call then gave %+v", frame)
	}
}

func TestWatchGivesTheStateAndThenNumberedChanges(t *testing.T) {
	f := connect(t)
	id, _ := f.call("Sessions.New", t.TempDir()).Result.(string)
	events := func() []chat.Event { return f.next(func(frame bridge.Frame) bool { return frame.Chat == id }).Events }

	f.send(bridge.Request{Watch: id})
	first := events()[0]
	if first.State == nil || first.State.Chat.ID != id {
		t.Fatalf("the first event is %+v", first)
	}
	f.call("Sessions.Rename", id, "Taxes")
	if change := events()[0]; change.Seq != first.Seq+1 {
		t.Errorf("event %d follows %d", change.Seq, first.Seq)
	}

	f.send(bridge.Request{Watch: id})
	again := f.next(func(frame bridge.Frame) bool { return len(frame.Events) > 0 && frame.Events[0].State != nil })
	if got := again.Events[0].State.Chat.Title; got != "Taxes" {
		t.Errorf("watching again gives the title %q", got)
	}

	f.send(bridge.Request{Watch: "none"})
	if frame := f.next(func(frame bridge.Frame) bool { return frame.Chat == "none" }); frame.Error == "" {
		t.Error("watching a chat that does not exist gave no error")
	}
}

func TestACallThatIsSentAgainRunsOnce(t *testing.T) {
	server := listen(t, nil)
	visit := func(page string, r bridge.Request) bridge.Frame {
		f := connectTo(t, server)
		f.send(bridge.Request{Hello: page})
		return f.ask(r)
	}
	r := request("Sessions.New", t.TempDir())
	first := visit("page", r)
	r.Again = true
	if again := visit("page", r); again.Result != first.Result || again.Error != "" {
		t.Errorf("got %+v and then %+v", first, again)
	}
	r.ID++ // one that was lost on its way here
	if lost := visit("page", r); lost.Result == first.Result || lost.Error != "" {
		t.Errorf("a call that had not arrived gave %+v", lost)
	}
	for range 2 { // the second connection is no proof that the call never ran
		if stranger := visit("page from before a restart", r); !strings.Contains(stranger.Error, "restarted") {
			t.Errorf("a call that may have run before gave %+v", stranger)
		}
	}
}

func TestABadStreamEndsWithItsReason(t *testing.T) {
	f := connect(t)
	f.send(bridge.Request{Stream: 1, Open: "river"})
	f.send(bridge.Request{Stream: 2, Open: "desk", Data: []byte(`7`)})
	f.send(bridge.Request{Stream: 3, Open: "desk", Data: []byte(`"chat"`)})
	f.send(bridge.Request{Stream: 3, Data: []byte(`"no reply"`)})
	for id, want := range map[int64]string{1: "no stream", 2: "number", 3: "desk.Reply"} {
		if end := f.next(func(frame bridge.Frame) bool { return frame.Stream == id }); !end.Ended || !strings.Contains(end.Error, want) {
			t.Errorf("stream %d gave %+v", id, end)
		}
	}
}

func TestAFramePastTheLimitEndsOnlyItsOwnSocket(t *testing.T) {
	server := listen(t, nil)
	f := connectTo(t, server)
	var writing sync.WaitGroup
	defer writing.Wait()
	// The write may fail too, if the server hangs up before its end.
	writing.Go(func() { _ = f.conn.Write(t.Context(), websocket.MessageText, make([]byte, 80<<20+1)) })
	var err error
	for err == nil {
		_, _, err = f.conn.Read(t.Context())
	}
	if websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Error("the socket ended with", err)
	}
	if frame := connectTo(t, server).call("Sessions.New", t.TempDir()); frame.Error != "" {
		t.Error("another socket then gave", frame.Error)
	}
}
