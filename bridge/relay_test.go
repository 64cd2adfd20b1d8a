package bridge_test

import (
	"fmt"
	"strings"
	"testing"

	"hermes/backend/remote"
)

func TestTheWindowWorksOnADashboardUntilItDetaches(t *testing.T) {
	window, dashboard := listen(t, nil), listen(t, page)
	connectTo(t, window).call("Window.Prefer", "where", "here")
	where := func() string { return fmt.Sprint(connectTo(t, window).call("Window.Preferences").Result) }

	if err := window.Attach(t.Context(), remote.Target{URL: dashboard.URL() + "x"}); err == nil || window.Backend().URL != "" {
		t.Fatalf("a wrong token gave %v and left %+v", err, window.Backend())
	}
	if err := window.Attach(t.Context(), remote.Target{URL: dashboard.URL()}); err != nil {
		t.Fatal(err)
	}
	connectTo(t, window).call("Window.Prefer", "where", "there")
	if got := where(); got != "map[where:there]" {
		t.Errorf("attached, it reads %s", got)
	}
	if told := fmt.Sprint(window.Address(), window.Backend()); strings.Contains(told, dashboard.Address().Secret) {
		t.Error("the page is told the dashboard's token")
	}
	if _, err := dial(t, window, dashboard.Address().Secret, "wails://wails"); err == nil {
		t.Error("the relay opened without the window's own secret")
	}

	dashboard.Close()
	if _, err := dial(t, window, window.Address().Secret, "wails://wails"); err == nil || !strings.Contains(window.Backend().Problem, "cannot be reached") {
		t.Errorf("with the dashboard gone: %v, %+v", err, window.Backend())
	}
	if err := window.Detach(); err != nil {
		t.Fatal(err)
	}
	window.Reattach()
	if got := where(); got != "map[where:here]" {
		t.Errorf("detached, it reads %s", got)
	}
}
