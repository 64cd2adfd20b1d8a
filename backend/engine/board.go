package engine

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes/backend/approval"
	"hermes/backend/child"
	"hermes/backend/command"
	"hermes/backend/command/kanbancmd"
	"hermes/backend/kanban"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// BoardHost returns what the board's verbs need, when they are used in dir.
func (e *Engine) BoardHost(dir string) kanbancmd.Host {
	secret := approval.Policy{HermesRoot: e.Home.Root, UserHome: userHome()}.Secrets()
	reachable := func(name string) error {
		_, err := post.Connect(e.Settings.LastGood(), name)
		return err
	}
	return kanbancmd.Host{Boards: e.Boards, Profile: e.Home.Profile, Profiles: e.Home.Profiles(), Dir: dir, Secret: secret, Reachable: reachable}
}

func (e *Engine) kanbanCommand() command.Command {
	return kanbancmd.Slash(func(c command.Call) kanbancmd.Host {
		h := e.BoardHost(c.Session.State().Chat.Dir)
		h.Origin = (&worker{Engine: e, session: c.Session}).opts().Origin
		return h
	}, func() {
		e.dispatchAsked.Store(true)
		e.StartDispatcher()
	})
}

// BoardLimits returns those that the settings give.
func (e *Engine) BoardLimits() kanban.Limits {
	k := e.Settings.LastGood().Kanban
	return kanban.Limits{Workers: max(k.MaxInProgress, 0), PerProfile: max(k.MaxPerProfile, 0), Failures: max(k.FailureLimit, 1), NoReviews: !k.ReviewDispatch}
}

// Dispatcher returns one for all boards, which is not running yet.
func (e *Engine) Dispatcher() *kanban.Dispatcher {
	return &kanban.Dispatcher{
		Boards: e.Boards, Limits: e.BoardLimits, Command: e.workerProcess,
		Report: func(err error) { e.Log.Error("the board's dispatcher will try again", "error", err) },
	}
}

// BoardPaused reports whether the settings keep StartDispatcher from starting workers.
func (e *Engine) BoardPaused() bool {
	return !e.Settings.LastGood().Kanban.Dispatch && !e.dispatchAsked.Load()
}

// StartDispatcher runs the tasks of all boards, and tells the chats that follow them, until the engine closes.
func (e *Engine) StartDispatcher() {
	if e.dispatching.Swap(true) {
		return
	}
	d := e.Dispatcher()
	d.Limits = func() kanban.Limits {
		l := e.BoardLimits()
		l.Paused = e.BoardPaused()
		return l
	}
	e.tasks.Go(func() {
		defer e.PostBoardNews()()
		if err := d.Serve(e.ctx); e.ctx.Err() == nil {
			e.Log.Error("tasks on the board will not be started", "error", err)
		}
	})
}

// workerProcess is this program under the run's profile. It takes no flag from here, so it has that profile's rights and no others.
func (e *Engine) workerProcess(ctx context.Context, r kanban.Run, t kanban.Task) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err := errors.Join(err, kanban.CheckProfiles(e.Home.Profiles(), r.Profile)); err != nil {
		return nil, err
	}
	cmd := child.Command(ctx, program, "--profile", r.Profile, "kanban", "work", strconv.FormatInt(r.ID, 10))
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "HERMES_ACCEPT_HOOKS=") })
	cmd.Env = append(cmd.Env, "HERMES_HOME="+e.Home.Root, "HERMES_KANBAN_TASK="+t.ID, "HERMES_KANBAN_BOARD="+t.Board) // for its scripts and hooks
	return cmd, nil
}

// PostBoardNews tells this profile's messaging chats about the tasks that they follow. stop sends what is still due.
func (e *Engine) PostBoardNews() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	changes, err := e.Boards.Changes(ctx)
	if err != nil {
		e.Log.Error("chats will not hear of tasks on the board", "error", err)
		return cancel
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for open, failure := true, ""; ; {
			var again <-chan time.Time
			if err := e.deliverBoardNews(); err != nil {
				if again = time.After(time.Minute); err.Error() != failure {
					e.Log.Warn("news of a task will be sent later", "error", err)
				}
				failure = err.Error()
			}
			if !open {
				return
			}
			select {
			case _, open = <-changes:
			case <-again:
			}
		}
	}()
	return func() { cancel(); <-done }
}

func (e *Engine) deliverBoardNews() error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second) // for another process to finish its turn
	defer cancel()
	return e.Boards.Deliver(ctx, e.Home.Profile, func(to platform.Place, event kanban.Event) error {
		return e.Post(to, strings.ReplaceAll(event.String(), "MEDIA:", "media:")) // any profile may have written it, so it sends no file
	})
}
