package bridge_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/remote"
	"hermes/bridge"
)

func TestGlancesFollowTheWindowsBackend(t *testing.T) {
	window, dashboard := listen(t, nil), listen(t, nil)
	addChat := func(to *bridge.Server, title string) {
		f := connectTo(t, to)
		f.call("Sessions.Rename", f.call("Sessions.New", "").Result, title)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	latest := make(chan string, 100)
	var following sync.WaitGroup
	defer following.Wait()
	defer cancel()
	following.Go(func() {
		defer close(latest)
		window.Glances(ctx, func(g chat.Glance) { latest <- append(g.Recent, chat.Heading{})[0].Title })
	})
	until := func(want string) {
		t.Helper()
		for title := range latest {
			if title == want {
				return
			}
		}
		t.Fatalf("the latest chat never became %q", want)
	}

	addChat(window, "here")
	until("here")
	if err := window.Attach(ctx, remote.Target{URL: dashboard.URL()}); err != nil {
		t.Fatal(err)
	}
	addChat(dashboard, "there")
	until("there")
	dashboard.Close()
	until("")
	if err := window.Detach(); err != nil {
		t.Fatal(err)
	}
	until("here")
}
