package command

import (
	"context"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/session"
)

func newChat() Command {
	return Command{
		Name: "new", Aliases: []string{"reset"}, Args: "[title]", Summary: "Start a new chat in the same folder",
		Run: startChat,
	}
}

func startChat(_ context.Context, c Call) (Result, error) {
	title, _ := Confirmed(c.Args)
	s := c.NewChat(c.Session.State().Chat.Dir)
	defer s.Release()
	if title == "" {
		return Result{Open: s.ID()}, nil
	}
	return Result{Open: s.ID()}, s.Rename(title)
}

// Confirmed reports whether the arguments say not to ask first, and returns the rest of them.
func Confirmed(args string) (rest string, yes bool) {
	c := Call{Args: args}
	if yes = c.flag("--yes", "-y"); strings.EqualFold(c.Args, "now") {
		return "", true
	}
	return c.Args, yes
}

func title() Command {
	return Command{
		Name: "title", Args: "[title]", Summary: "Show or set this chat's title",
		Run: func(_ context.Context, c Call) (Result, error) {
			if c.Args != "" {
				if err := c.Session.Rename(c.Args); err != nil {
					return Result{}, err
				}
			}
			if title := c.Session.State().Chat.Title; title != "" {
				return say("Title: %s", title), nil
			}
			return say("This chat has no title yet."), nil
		},
	}
}

func retry() Command {
	return Command{
		Name: "retry", Summary: "Drop the last reply and send your last message again",
		Run: func(_ context.Context, c Call) (Result, error) {
			if c.Args != "" {
				return Result{}, c.usageError()
			}
			return Result{}, c.Session.Retry(c.Arrival)
		},
	}
}

func undo() Command {
	return Command{
		Name: "undo", Summary: "Take back your last message and its reply",
		Run: func(_ context.Context, c Call) (Result, error) {
			if rest, _ := Confirmed(c.Args); rest != "" { // "/undo 3" must not pass for done
				return Result{}, c.usageError()
			}
			removed, err := c.Session.Undo()
			return Result{Text: "Took back the last exchange. Any files that it changed stay changed.", Compose: &removed}, err
		},
	}
}

func stop() Command {
	return Command{
		Name: "stop", Summary: "Stop the turn and end this chat's agents and background processes",
		Run: func(_ context.Context, c Call) (Result, error) {
			running := c.Session.State().Activity.Status != chat.Idle
			if err := c.Session.Stop(); err != nil {
				return Result{}, err
			}
			if n := c.Session.KillProcesses(); n > 0 {
				return say("Stopped. Background processes ended: %d.", n), nil
			}
			if running {
				return say("Stopped."), nil
			}
			return say("Nothing was running."), nil
		},
	}
}

func queue() Command {
	return Command{
		Name: "queue", Aliases: []string{"q"}, Args: "<message>", Summary: "Send a message after the running turn ends",
		Run: send(session.Queue),
	}
}

func steer() Command {
	return Command{
		Name: "steer", Args: "<message>", Summary: "Give the running turn a note without interrupting it",
		Run: send(session.Steer),
	}
}

func send(mode session.Mode) func(context.Context, Call) (Result, error) {
	return func(_ context.Context, c Call) (Result, error) {
		return delivered(c.Session, mode, c.Session.Send(c.prompt(), mode))
	}
}

// delivered points out a message that will go nowhere until a question is settled.
func delivered(s *session.Session, mode session.Mode, err error) (Result, error) {
	a := s.State().Activity
	if err != nil || mode == session.Interrupt || len(a.Questions) == 0 || len(a.Queue) == 0 {
		return Result{}, err
	}
	if a.Questions[0].Approval != nil {
		return say("Your message waits until you allow or deny what the agent asked to do."), nil
	}
	return say("Your message waits until you answer or skip the agent's question."), nil
}
