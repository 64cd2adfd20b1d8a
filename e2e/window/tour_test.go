//go:build linux

package window

import (
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

// Playwright drives Chromium, so only this runs driver.js in the window's own webview.
func TestATourTravelsAndGivesTheKeyboardBack(t *testing.T) {
	d := newDesk(t)
	type args = map[string]any
	tour := func(a args) modelserver.Step {
		return modelserver.Step{Calls: []modelserver.Call{{Name: "tour", Args: a}}}
	}
	d.model.Script(
		tour(args{"action": "start", "steps": []args{
			{"selector": `[data-tour="composer"]`, "text": "Write here."},
			{"selector": `[data-tour="field-model"]`, "navigate": "/settings/models", "title": "Model", "text": "Choose here."},
		}}),
		tour(args{"action": "next"}),
		modelserver.Step{Text: "There."},
		modelserver.Step{Text: "Welcome back."},
	)
	d.launch("")
	d.send("show me")
	d.until("the tour is on its second step", func() bool { return len(d.turnRequests()) == 3 })
	messages := d.turnRequests()[2].Messages
	if got, want := messages[len(messages)-1].Text, `{"success":true,"action":"next","activeStep":1,"steps":2}`; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}

	d.press("Escape")
	d.tries("the composer has the keyboard again", func() { d.send("thanks") }, func() bool {
		requests := d.turnRequests()
		return strings.Contains(requests[len(requests)-1].UserText(), "thanks")
	})
}
