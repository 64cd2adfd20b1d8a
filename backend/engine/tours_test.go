package engine

import (
	"context"
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hermes/backend/config"
	"hermes/backend/desk"
)

// watching is a window that shows the chat and gives these answers in turn. It returns what it was asked.
func (u *user) watching(answers ...string) <-chan string {
	ctx, cancel := context.WithCancel(u.Context())
	asked, replies, done := make(chan string, len(answers)), make(chan desk.Reply, 1), make(chan struct{})
	go func() {
		defer close(done)
		u.engine.Desk.Attend(ctx, u.chat.ID(), func(r desk.Request) {
			reply := desk.Reply{ID: r.ID}
			if r.Name != "there?" {
				args, _ := json.Marshal(r.Args)
				asked <- r.Name + " " + string(args)
				reply.Result, answers = []byte(answers[0]), answers[1:]
			}
			replies <- reply
		}, replies)
	}()
	u.Cleanup(func() { cancel(); <-done })
	for u.engine.Desk.Ask(ctx, u.chat.ID(), "there?", nil, nil) != nil && ctx.Err() == nil {
		runtime.Gosched()
	}
	return asked
}

func TestToursAndTipsReachTheWindow(t *testing.T) {
	u := newUser(t, "")
	const secret = "a-key-that-straddles-the-end-of-a-label"
	u.must(config.SetEnv(u.home, "LAB_API_KEY", secret))
	asked := u.watching(
		`{"title":"Shop","url":"/","targets":[{"selector":"#key","label":"`+strings.Repeat("x", 40)+secret+`","stable":true}]}`,
		`{"activeStep":0,"steps":2}`, `{"unmatched":["#gone"]}`, `{}`, `{}`,
	)
	u.turn("show me",
		call("gui_tour", args{"action": "targets", "surface": "preview"}),
		call("tour", args{"action": "start", "steps": []args{{"text": "One", "navigate": "/settings"}, {"title": "Two", "side": "LEFT"}}}),
		call("tour", args{"action": "show", "selector": "#gone", "text": "Gone"}),
		call("show_tip", args{"selector": "#key", "text": "Here"}),
		call("focus_pane", args{"pane": "files"}),
		say("There."),
	)
	u.has(<-asked, "tour", `"action":"targets"`, `"surface":"preview"`)
	u.has(<-asked, `"steps":[{"text":"One","navigate":"/settings"},{"title":"Two","side":"left"}]`, `"surface":"app"`)
	u.has(u.sent(),
		`"selector":"#key"`, `"title":"Shop"`,
		`{"success":true,"action":"start","activeStep":0,"steps":2}`,
		`"error":"nothing visible matches #gone"`, `"hint"`, `"success":false`,
		`{"selector":"#key","success":true}`,
		`{"success":true,"pane":"files"}`,
	)
	u.lacks(u.sent(), secret[:12])
}

func TestToursThatCannotBeShown(t *testing.T) {
	u := newUser(t, "")
	one := []args{{"text": "One"}}
	cases := []struct {
		tool string
		args args
		want string
	}{
		{"tour", args{"action": "start"}, "from 1 to 30 steps, not 0"},
		{"tour", args{"action": "start", "steps": slices.Repeat(one, 31)}, "from 1 to 30 steps, not 31"},
		{"tour", args{"action": "start", "steps": one, "step_index": 1}, "step_index must be from 0 to 0"},
		{"tour", args{"action": "start", "steps": append(one, args{"selector": "p"})}, "steps[1]: a step needs a title or a text"},
		{"tour", args{"action": "show", "text": strings.Repeat("é", 1001)}, "a text 1000"},
		{"tour", args{"action": "show", "text": "x", "surface": "preview", "pane": "files"}, "navigate and pane are for the app"},
		{"tip", args{"text": " ", "selector": "p"}, "needs both text and a selector"},
		{"focus_pane", args{"pane": "kitchen"}, "must be one of"},
		{"tour", args{"action": "start", "steps": one}, desk.ErrOffScreen.Error()},
	}
	var steps []step
	var wants []string
	for _, c := range cases {
		steps, wants = append(steps, call(c.tool, c.args)), append(wants, c.want)
	}
	u.turn("show me", append(steps, say("I cannot."))...)
	u.has(u.sent(), wants...)
}
