package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/hook"
	"hermes/backend/platform"
	"hermes/backend/post"
	"hermes/backend/prompt"
	"hermes/backend/session"
)

// Gateway is the process that answers messages. Each of its conversations has a surface of its own.
func Gateway() Surface { return Surface{Name: "gateway", Attended: true} }

// Host opens a conversation that is held in a messaging chat, or with no id
// starts one. After end, which stops all that it has running, it is a chat like any other.
func (e *Engine) Host(id string, at platform.Place, room prompt.Room) (s *session.Session, end func(), err error) {
	errand := &Errand{Options: e.errandOptions(Surface{Name: at.Platform, Attended: true, prompt: room.String()}, at.Platform)}
	errand.Origin = at
	if id == "" {
		s = e.Sessions.New(e.conversation(&errand.Options, e.StartDir()))
	} else if s, err = e.Sessions.Open(id); err != nil {
		return nil, nil, err
	}
	if _, taken := e.errands.LoadOrStore(s.ID(), errand); taken {
		s.Release()
		return nil, nil, errors.New("that chat is at work elsewhere")
	}
	return s, func() { e.endErrand(s) }, nil
}

// Dispatch shows a message to the user's hooks, with the id of the conversation that it is for, if there is one yet.
// It returns the text that one gave in its place, if any did, or why the message is to be dropped.
func (e *Engine) Dispatch(ctx context.Context, id string, m platform.Incoming) (rewritten string, skip error) {
	cfg := e.Settings.LastGood()
	hooks, fresh, _ := e.sortHooks(cfg) // Warnings tells of a broken list
	if len(hooks)+len(fresh) == 0 {
		return "", nil
	}
	dir := e.StartDir()
	if len(fresh) > 0 && e.acceptsHooks(cfg) {
		hooks, _ = configuredHooks(cfg)
		for _, h := range fresh {
			_ = e.consents().Grant(h, dir) // which the next message tries again
		}
	}
	set := hook.Set{
		Hooks: hooks, Session: id, Profile: e.Home.Profile, Start: dir, Dir: func() string { return dir }, Env: e.hookEnv,
		Failed: func(h hook.Hook, err error) {
			e.Log.Warn("a hook failed", "event", h.Event, "command", h.Command, "error", err)
		},
	}
	chatType := "group"
	if m.Direct {
		chatType = "dm"
	}
	return set.Dispatch(ctx, hook.Facts{Extra: map[string]any{
		"text": m.Text, "message_id": m.ID, "user_id": m.From.ID, "user_name": m.From.Name,
		"platform": m.Place.Platform, "chat_id": m.Place.Chat, "thread_id": m.Place.Thread, "chat_type": chatType,
	}})
}

func (e *Engine) messagingCommands() []command.Command {
	return []command.Command{{
		Name: "platforms", Aliases: []string{"gateway"}, Summary: "Show how the gateway and its platforms are doing",
		Run: func(context.Context, command.Call) (command.Result, error) { return e.GatewayStatus() },
	}, {
		Name: "handoff", Args: "<platform>", Summary: "Go on with this chat in a platform's home channel", Run: e.handOff,
	}, {
		Name: "whoami", Summary: "Show which commands you may use",
		Run: func(context.Context, command.Call) (command.Result, error) {
			return command.Result{Text: "You are the owner of the profile " + e.Home.Profile + ", and may use every command."}, nil
		},
	}}
}

// GatewayStatus lists the platforms that are set up.
func (e *Engine) GatewayStatus() (command.Result, error) {
	status, err := post.ReadStatus(e.Settings.LastGood(), e.Store)
	r := command.Result{Data: status, Text: "No gateway is running. `hermes gateway` starts one."}
	for _, s := range status.Platforms {
		if s.State != post.Unset {
			r.Rows = append(r.Rows, command.Row{Label: s.Title, Value: s.String()})
		}
	}
	if r.Rows == nil {
		r.Text = "No platform is set up. `hermes gateway setup` connects one."
	} else if status.Running {
		r.Text = fmt.Sprintf("The gateway runs as process %d.", status.PID)
	}
	return r, err
}

func (e *Engine) handOff(_ context.Context, c command.Call) (command.Result, error) {
	kind, err := post.KindOf(strings.ToLower(c.Args))
	if err != nil {
		return command.Result{}, err
	}
	state := c.Session.State()
	switch {
	case state.Activity.Status != chat.Idle:
		return command.Result{}, session.ErrBusy
	case len(state.Messages) == 0:
		return command.Result{}, errors.New("this chat has nothing to hand over yet")
	}
	if err := post.HandOff(e.Settings.LastGood(), e.Store, kind, state.Chat.ID, e.Mask(state.Chat.Title)); err != nil {
		return command.Result{}, err
	}
	return command.Result{Text: "This chat goes on in " + kind.Title + ". You can still follow it here; what you type here is answered only here."}, nil
}

// SetUpPlatform is post.SetUp, with what was typed kept out of its error.
func (e *Engine) SetUpPlatform(ctx context.Context, kind platform.Kind, given map[string]string) (account string, err error) {
	for _, f := range kind.Fields {
		if value := strings.TrimSpace(given[f.Key]); f.Secret && looksSecret(value) {
			e.secrets.Add(value)
		}
	}
	cfg, err := e.Settings.Current()
	if err == nil {
		account, err = post.SetUp(ctx, cfg, kind, given)
	}
	if err != nil {
		return "", errors.New(e.Mask(err.Error()))
	}
	return account, nil
}
