// Package engine builds a working Hermes from a home folder. It is the only
// package that knows all the others, and supplies what each needs from above.
package engine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"hermes/backend/agent"
	"hermes/backend/artifact"
	"hermes/backend/browser/drive"
	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/cron"
	"hermes/backend/desk"
	"hermes/backend/fsutil"
	"hermes/backend/kanban"
	"hermes/backend/logging"
	"hermes/backend/mcp"
	"hermes/backend/platform"
	"hermes/backend/prompt"
	"hermes/backend/provider"
	"hermes/backend/redact"
	"hermes/backend/session"
	"hermes/backend/skill"
	"hermes/backend/spend"
	"hermes/backend/store"
	"hermes/backend/terminal"
	"hermes/backend/voice"
)

// Surface is a way in which people use the engine.
type Surface struct {
	// Name is recorded as a conversation's source, and selects its platform_toolsets.
	Name string
	// Attended is set if a person can answer questions.
	Attended bool
	// Pane is set if the user can see the browser, in the preview pane.
	Pane bool
	// Lockstep is set if it shows a turn only in answer to a prompt, so that a turn must wait for its subagents.
	Lockstep bool
	prompt   string
}

// Window is the desktop app and the dashboard.
func Window() Surface {
	return Surface{Name: "desktop", Attended: true, Pane: true, prompt: prompt.Window}
}

// Terminal is the chat in a terminal.
func Terminal() Surface { return Surface{Name: "cli", Attended: true, prompt: prompt.Terminal} }

// Pipe is a one-shot run.
func Pipe() Surface { return Surface{Name: "cli", prompt: prompt.Pipe} }

// Options are the choices of one run, which beat config.yaml.
type Options struct {
	Surface Surface
	// Source, Model and Effort are for new conversations. Each may be empty.
	Source   string
	Model    config.Target
	Effort   string
	Toolsets []string
	// Skills, or bundles, go into the system prompt whole.
	Skills []string
	// MaxTurns replaces agent.max_turns unless it is nil.
	MaxTurns *int
	// RunBudget replaces agent.run_budget_seconds unless it is nil.
	RunBudget *time.Duration
	// TellID puts a conversation's id in its system prompt.
	TellID bool
	// NoConfig leaves config.yaml unread. NoRules keeps context files, memory and Skills from the model.
	NoConfig, NoRules bool
	// Checkpoints turns checkpoints on, whatever checkpoints.enabled says.
	Checkpoints bool
	// MCPServers join those of config.yaml, and replace any of the same name. NoMCP turns all of them off.
	MCPServers map[string]config.MCPServer
	NoMCP      bool
	// AcceptHooks gives consent to new hooks without asking.
	AcceptHooks bool
	// Origin is the messaging chat that a conversation is held in, if it is.
	Origin platform.Place
	// Assets are the built front end, which has the script for tours of a page.
	Assets fs.FS

	// run is set for the worker of a task on the board.
	run *kanban.Run
}

// Engine is one profile, running.
type Engine struct {
	Home     config.Home
	Settings *config.Live
	Store    *store.Store
	Boards   *kanban.Boards
	Sessions *session.Manager
	Commands *command.Registry
	Models   *provider.Client
	Browsers *Browsers
	// Terminals are the tabs of the terminal pane.
	Terminals   *Terminals
	Checkpoints *Checkpoints
	Voice       *voice.Voice
	MCP         *mcp.Pool
	Jobs        *cron.Scheduler
	Desk        desk.Desk
	Log         *slog.Logger

	options   Options
	secrets   *redact.Masker
	loginPath func() string
	artifacts func() *artifact.Finder
	driver    drive.Driver
	skills    skill.Cache
	worktrees worktrees
	// hookChanges counts the times that the user gave or withdrew consent by a command.
	hookChanges atomic.Int64
	meter       spend.Meter
	// errands holds the *Errand of each conversation that runs one.
	errands sync.Map
	// dispatching is set once the board has a dispatcher here, and dispatchAsked if the user asked for that.
	dispatching, dispatchAsked atomic.Bool
	// reviewing holds the ids of the conversations that are being reviewed.
	reviewing sync.Map
	// shells and withheld hold each conversation's *terminal.Shell, and the names of the tools that /tools turned off in it.
	shells, withheld sync.Map

	// ctx ends with the engine, which waits for its tasks.
	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup
}

// Open starts an engine. Broken settings do not stop it, so that the window
// can say what is wrong; they stop each turn instead.
func Open(home config.Home, options Options) (*Engine, error) {
	db, err := store.Open(home.Path("hermes.db"))
	if err != nil {
		return nil, err
	}
	e := &Engine{Home: home, Settings: config.NewLive(home), Store: db, options: options, secrets: &redact.Masker{}}
	e.Settings.WithoutFile = options.NoConfig
	e.ctx, e.cancel = context.WithCancel(context.Background())
	e.loginPath = sync.OnceValue(func() string { return terminal.LoginPath(home.Path("cache")) })
	e.artifacts = sync.OnceValue(artifact.NewFinder)
	e.Log = logging.New(home.Path("logs", "hermes.log"), e.secrets)
	e.Models = provider.NewClient(provider.Options{
		CacheDir: home.Path("cache"), Log: e.Log, OnSecret: func(key string) { e.secrets.Add(key) },
	})
	e.Boards = kanban.At(home.Root)
	e.Browsers = newBrowsers(e)
	e.Terminals = newTerminals(e)
	e.Checkpoints = newCheckpoints(e)
	e.Voice = newVoice(e)
	e.MCP = e.newMCP()
	e.Sessions = session.NewManager(session.Options{
		Store: db, RunDir: home.Path("run"), NewWorker: e.newWorker, Explain: e.Explain, Greet: e.cutOffNews, Log: e.Log,
	})
	e.Jobs = e.newJobs()
	e.Commands = e.newRegistry()
	e.secrets.Add(Secrets(e.Settings.LastGood())...)
	return e, nil
}

// Close stops every turn and child process, and closes the database.
func (e *Engine) Close() error {
	e.cancel()
	e.Voice.Wait()
	e.Sessions.Close()
	e.tasks.Wait()
	e.MCP.Close()
	e.Terminals.close()
	e.Checkpoints.close()
	e.Browsers.close()
	e.Models.Close()
	return errors.Join(e.Boards.Close(), e.Store.Close())
}

// NewChat starts a conversation with the default model. The caller must release it.
func (e *Engine) NewChat(dir string) *session.Session { return e.Sessions.New(e.newConversation(dir)) }

func (e *Engine) newConversation(dir string) chat.Conversation {
	return e.conversation(&e.options, dir)
}

func (e *Engine) conversation(o *Options, dir string) chat.Conversation {
	e.useWorktree(dir)
	cfg := e.Settings.LastGood()
	c := chat.Conversation{Source: cmp.Or(o.Source, o.Surface.Name), Dir: dir, Effort: cmp.Or(o.Effort, cfg.Agent.Effort)}
	c.Provider, c.Model = o.Model.Provider, o.Model.Model
	if route, err := provider.Resolve(cfg, o.Model); err == nil { // otherwise the first turn reports it
		c.Provider, c.Model, c.ContextWindow = route.Provider, route.Model, e.Models.Info(route).Window
	}
	return c
}

// StartDir returns the folder for new chats: terminal.cwd, taken from the
// folder that Hermes was started in.
func (e *Engine) StartDir() string {
	dir, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	dir = cmp.Or(dir, home)
	if wanted := fsutil.Abs(dir, e.Settings.LastGood().Terminal.Cwd); fsutil.IsDir(wanted) {
		return wanted
	}
	return dir
}

// Explain puts an error into words for a person, with what to do about it.
func (e *Engine) Explain(err error) *chat.Failure {
	f := &chat.Failure{Message: e.secrets.Mask(err.Error())}
	if failed, ok := errors.AsType[*provider.Error](err); ok {
		f.Hint = failed.Hint()
	} else if _, ok := errors.AsType[*config.Error](err); ok {
		f.Hint = "Correct the file and try again. Hermes has not changed it."
	} else if refused, ok := errors.AsType[*spend.Refusal](err); ok {
		f.Hint = refused.Hint
	} else if errors.Is(err, agent.ErrPartial) {
		f.Hint = "The work so far is saved, and the chat can go on from here."
	}
	return f
}
