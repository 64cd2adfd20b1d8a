package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/session"
)

// commandTime is how long a lane waits for a command, which then goes on by itself.
const commandTime = 2 * time.Second

// sort finds out what an arrival is. It deals with an answer or a command, and gives a message for the agent its mode.
func (l *lane) sort(a *arrival) error {
	_, _, isCommand := command.Split(a.Text)
	switch {
	case a.Adopt != "":
		return l.adopt(a)
	case a.Pressed != "":
		return l.conclude(a, l.questions.press(a, l.rightsOf(a.Incoming)))
	case !a.screened:
		return l.screen(a)
	case isCommand:
		return l.sortCommand(a)
	case len(a.Files) > 0:
	case strings.TrimSpace(a.Text+a.Quoted) == "":
		return l.finish(a)
	case strings.TrimSpace(a.Text) == "": // a message that is only pointed at
	case l.followsOwnLeave(a):
	default:
		if err := l.questions.reply(a, "", strings.TrimSpace(a.Text)); !errors.Is(err, errNoQuestion) {
			return l.conclude(a, err)
		}
	}
	a.mode = l.usualMode()
	return nil
}

// screen runs the hooks here and not in the inbox, so that a slow one holds up only this chat, and a stranger starts none.
func (l *lane) screen(a *arrival) error {
	text, skip := l.Dispatch(l.ctx, l.route.Conversation, a.Incoming)
	switch {
	case l.ctx.Err() != nil: // it is kept for the next run
		return l.ctx.Err()
	case skip != nil:
		l.Log.Info("a hook dropped a message", "platform", l.kind.Name, "why", skip)
		return l.finish(a)
	case text != "":
		a.Text, a.Typed = text, ""
	}
	a.screened = true
	return nil
}

func (l *lane) usualMode() session.Mode {
	if l.line().Adapter.Traits().Slow {
		return session.Queue
	}
	return cmp.Or(session.Mode(l.Settings.LastGood().Display.BusyInputMode), session.Interrupt)
}

// conclude is finish, with any error as the answer.
func (l *lane) conclude(a *arrival, err error) error {
	if err != nil {
		return l.finish(a, l.answer(a, l.explain(err)))
	}
	return l.finish(a)
}

func (l *lane) sortCommand(a *arrival) error {
	if err := l.openFor(a); err != nil {
		return err
	}
	u := use{lane: l, arrival: a, rights: l.rightsOf(a.Incoming)}
	registry := u.registry()
	dir := l.session.State().Chat.Dir
	// "!nice work" is talk, so after that mark only a whole name counts.
	if name, _, _ := command.Split(a.Text); a.Typed != "" && !registry.Knows(dir, name) {
		a.Text, a.Typed = a.Typed, ""
		return nil
	}
	c, rest, err := registry.Resolve(dir, a.Text)
	if err == nil {
		err = u.permit(registry, c, rest)
	}
	switch builtIn, wait := c.Topic != "", l.holdFor(a, c, rest); {
	case builtIn && c.Name == "start": // which Telegram sends by itself
		return l.finish(a)
	case err != nil:
		return l.conclude(a, err)
	case c.Run == nil: // a skill
		a.Text, a.mode = rest, l.usualMode()
	case builtIn && (c.Name == "queue" || c.Name == "steer") && rest != "": // the lane's queue survives a crash, unlike the session's
		a.Text, a.mode = rest, session.Mode(c.Name)
	case wait != 0:
		a.hold = wait
	case leaves(c, rest) && len(l.session.State().Activity.Agents) > 0:
		return l.conclude(a, errAgentsAtWork)
	default:
		if builtIn && c.Name == "new" {
			err = l.dropEarlier(a)
		}
		// It counts as done before it runs, since few commands could be run twice without harm.
		if err := errors.Join(err, l.finish(a)); err != nil {
			return err
		}
		return u.run(registry, c)
	}
	return nil
}

// use is one sender's use of a command.
type use struct {
	*lane
	arrival *arrival
	rights  rights
}

// permit also looks for skills in the arguments, which several commands pass on as a message.
func (u use) permit(registry *command.Registry, c command.Command, rest string) error {
	refusal := func(name string) error {
		return fmt.Errorf("/%s is for admins here; /whoami shows what you may use", name)
	}
	if c.Run != nil && !u.rights.may(c) {
		return refusal(c.Name)
	}
	for word := range strings.FieldsSeq(rest) {
		if name, _, ok := command.Split(word); ok && !u.rights.allows(name) && registry.IsSkill(u.session.State().Chat.Dir, name) {
			return refusal(name)
		}
	}
	return nil
}

func (u use) run(registry *command.Registry, c command.Command) error {
	a, s := u.arrival, u.session
	// A command may start a turn, which is then the sender's. One that only tells something leaves the chat's work to whoever asked for it.
	tells := c.Topic == command.Facts || c.Topic == command.Messaging && c.Name != "sethome"
	if u.commanded = true; u.status() == chat.Idle && !tells {
		if err := u.save(u.addressed(a)); err != nil {
			return err
		}
		if prompt, _ := latestPrompt(s.State().Messages); c.Name == "review" || c.Name == "goal" {
			u.adopted = prompt.ID
		}
	}
	letter, route := u.answer(a, ""), u.route.Key
	submit := func() error {
		before := s.State().Chat
		result, err := registry.Submit(u.ctx, s, chat.Input{Text: a.Text, Arrival: a.id})
		if err == nil {
			err = u.keepChoice(route, s, before)
		}
		if err == nil && result.Open != "" {
			err = u.bind(result.Open)
		}
		if err != nil {
			result = command.Result{Text: u.explain(err)}
		}
		if letter.Text = markdown(u.masked(result)); letter.Text == "" {
			return nil
		}
		return u.post(letter)
	}
	if c.Topic == command.Messaging || c.Topic == command.Chats && c.Name != "btw" { // these may change the lane
		return submit()
	}
	done := make(chan struct{})
	u.tasks.Go(func() {
		defer close(done)
		u.check(submit())
	})
	select {
	case <-done:
	case <-time.After(commandTime):
	}
	if c.Topic == command.Unattended {
		u.claim(s.State().Activity, owner{a.From.ID, u.replyTo(a)})
	}
	return nil
}

// masked comes before escaping, which would hide a secret from the mask.
func (u use) masked(r command.Result) command.Result {
	r.Text = u.Mask(r.Text)
	for i, row := range r.Rows {
		r.Rows[i] = command.Row{Label: u.Mask(row.Label), Value: u.Mask(row.Value)}
	}
	return r
}
