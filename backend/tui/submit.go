package tui

import (
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/session"
	"hermes/backend/store"
	"hermes/backend/tui/paint"
)

// A job is something that the user sent.
type job struct {
	run func(context.Context, *session.Session) (command.Result, error)
	// echo is shown as it starts, and lost comes back to the composer if it fails.
	echo string
	lost chat.Input
	// shell is set for a !command, which may never end.
	shell bool
}

// jobs run one at a time, so that a message after /new goes to the new chat.
type jobs struct {
	waiting []job
	// cancel is set while one runs, and output is the end of what it has printed.
	cancel context.CancelFunc
	output string
	shell  bool
}

// stopShell ends the !commands, which would hold up all that is sent after them.
func (j *jobs) stopShell() {
	j.waiting = slices.DeleteFunc(j.waiting, func(j job) bool { return j.shell })
	if j.shell {
		j.cancel()
	}
}

func (m *model) enter() tea.Cmd {
	c, a := &m.composer, m.state.Activity
	typed := strings.TrimSpace(c.area.Value())
	switch s := m.chat; {
	case typed != "" || len(c.images) > 0:
	case a.Status == chat.Idle && len(a.Queue) > 0:
		return attempt(func() error { return s.Promote(a.Queue[0].ID) })
	case a.Failure != nil:
		return attempt(s.Continue)
	default:
		return nil
	}
	in := c.take()
	defer func() {
		if m.asking.question.ID == "" { // or the draft would be in the way of the next answer
			c.takeBack()
		}
	}()
	m.log.scroll = 0
	// What was typed decides, so that the start of a folded paste is never taken for a command.
	_, _, slash := command.Split(typed)
	bang := strings.HasPrefix(typed, "!") && len(typed) > 1
	if !slash && !bang && len(in.Images) == 0 {
		if cmd, taken := m.reply(in.Text); taken {
			return cmd
		}
	}
	switch m.remember(in.Text); {
	case slash:
		return m.confirm(in)
	case bang:
		c.images = in.Images
		return m.shell(strings.TrimSpace(in.Text))
	}
	return m.say(in)
}

func (m *model) remember(text string) {
	if err := m.composer.history.add(text, m.Mask(text)); err != nil {
		m.Log.Warn("the history was not saved", "error", err)
	}
}

func (m *model) say(in chat.Input) tea.Cmd {
	return m.do(job{lost: in, run: func(_ context.Context, s *session.Session) (command.Result, error) { return m.Commands.Say(s, in) }})
}

// confirm asks before a command that gives something up.
func (m *model) confirm(in chat.Input) tea.Cmd {
	c, args, _ := m.Commands.Resolve(m.state.Chat.Dir, in.Text) // running it reports the error
	args, sure := command.Confirmed(args)
	question := map[string]string{
		"new": "Leave this chat for a new one? /resume leads back.", "clear": "Clear the screen and start a new chat? /resume leads back.",
		"undo": "Take back your last message and its reply?",
	}[c.Name]
	if c.Name == "quit" && args == "--delete" {
		question = "Delete this chat for good, and leave?"
	}
	if question == "" || sure || len(m.state.Messages) == 0 || !m.Settings.LastGood().Approvals.ConfirmCommands {
		return m.submit(in)
	}
	m.composer.images = in.Images
	m.pick(question, "", []item{{label: "Yes", choose: runs(in.Text)}, {label: "Yes, and never ask again", choose: func(m *model) tea.Cmd {
		m.complain(config.Set(m.Home, config.Setting{Key: "approvals.destructive_slash_confirm", Value: false}))
		return runs(in.Text)(m)
	}}, {label: "No"}})
	return nil
}

// submit runs a slash command, or sends a message that calls for a skill.
func (m *model) submit(in chat.Input) tea.Cmd {
	c, _, err := m.Commands.Resolve(m.state.Chat.Dir, in.Text)
	if c.Name == "quit" || c.Name == "stop" {
		m.jobs.stopShell()
	}
	var j job
	if err == nil && (c.Run == nil || c.Name == "queue" || c.Name == "steer") {
		j.lost = in
	} else { // the images wait for a message
		m.composer.images, in.Images, j.echo = append(m.composer.images, in.Images...), nil, in.Text
	}
	j.run = func(ctx context.Context, s *session.Session) (command.Result, error) {
		return m.Commands.Submit(ctx, s, in)
	}
	return m.do(j)
}

func (m *model) shell(typed string) tea.Cmd {
	return m.do(job{echo: typed, shell: true, run: func(ctx context.Context, s *session.Session) (command.Result, error) {
		output, err := m.RunShell(ctx, s.State().Chat.Dir, typed[1:], func(text string) {
			m.post(act(func(m *model) tea.Cmd {
				all := m.jobs.output + text
				m.jobs.output = m.Mask(all[max(0, len(all)-chat.OutputTail):])
				return nil
			}))
		})
		if errors.Is(err, context.Canceled) {
			err = errors.New("stopped")
		}
		return command.Result{Data: act(func(m *model) tea.Cmd {
			if output != "" {
				m.note(func(p paint.Page) []string { return p.Verbatim(nil, output) })
			}
			m.complain(err)
			return nil
		})}, nil
	}})
}

func (m *model) do(j job) tea.Cmd {
	m.jobs.waiting = append(m.jobs.waiting, j)
	return m.nextJob()
}

func (m *model) nextJob() tea.Cmd {
	if m.jobs.cancel != nil || len(m.jobs.waiting) == 0 || m.leaving {
		return nil
	}
	j, s := m.jobs.waiting[0], m.chat
	ctx, cancel := context.WithCancel(m.ctx)
	m.jobs = jobs{waiting: m.jobs.waiting[1:], cancel: cancel, shell: j.shell}
	if j.echo != "" {
		m.add(0, func(p page, _ bool) []string { return p.Marked(p.Dim.Styled("› "), p.Dim, strings.TrimSpace(j.echo)) })
	}
	m.watchers.Go(func() {
		defer cancel()
		result, err := j.run(ctx, s)
		m.post(act(func(m *model) (cmd tea.Cmd) {
			if m.jobs = (jobs{waiting: m.jobs.waiting}); err == nil {
				cmd = m.obey(result)
			} else {
				m.fail(err)
				m.composer.restore(j.lost)
			}
			return tea.Batch(cmd, m.nextJob())
		}))
	})
	return nil
}

// fail reports a job's error, and leaves a chat in which nothing can work any more.
func (m *model) fail(err error) {
	if !m.deleted() {
		m.complain(err)
		return
	}
	m.report("This chat has been deleted elsewhere, so here is a new one.")
	s := m.NewChat(m.state.Chat.Dir)
	defer s.Release()
	m.complain(m.open(s.ID()))
}

func (m *model) deleted() bool {
	_, _, err := m.Store.Get(m.chat.ID())
	return len(m.state.Messages) > 0 && errors.Is(err, store.ErrNotFound)
}

// obey does what a command asks of its surface.
func (m *model) obey(r command.Result) (cmd tea.Cmd) {
	if r.Compose != nil {
		m.composer.restore(*r.Compose)
	}
	if r.Open != "" {
		m.complain(m.open(r.Open))
	}
	own, _ := r.Data.(act)
	switch {
	case r.PickModel:
		return m.pickModel()
	case r.PickChat:
		m.pickChat()
	case r.PickCommand:
		m.pickCommand()
	case r.Clear:
		m.log.entries = nil
		if m.log.keep {
			m.greet()
		}
		return m.clearScreen((*model).greet)
	case r.Copy != "":
		cmd = m.copy(r.Copy)
	case own != nil:
		cmd = own(m)
	}
	m.note(func(p paint.Page) []string { return p.Result(r) })
	return tea.Batch(cmd, m.readBattery())
}
