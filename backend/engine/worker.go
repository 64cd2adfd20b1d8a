package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"hermes/backend/agent"
	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/crew"
	"hermes/backend/demo"
	"hermes/backend/hook"
	"hermes/backend/prompt"
	"hermes/backend/provider"
	"hermes/backend/session"
	"hermes/backend/terminal"
	"hermes/backend/tool"
)

// worker holds what a conversation keeps between its turns in this process.
type worker struct {
	*Engine
	session *session.Session
	dir     string
	shell   *terminal.Shell
	gate    *approval.Gate
	guide   *prompt.Guide
	crew    *crew.Crew
	pulse   pulse
	// naming is set while a title is being asked for.
	naming atomic.Bool
	closed atomic.Bool
	// putOff is the size in tokens until which a summary that failed is not tried again.
	putOff int
	hooks  hookState
	// switching is held while the shell is moved to the machine that the settings name.
	switching sync.Mutex
}

func (e *Engine) newWorker(s *session.Session, c chat.Conversation) session.Worker {
	w := &worker{Engine: e, session: s, dir: c.Dir, guide: prompt.NewGuide(c.Dir), crew: &crew.Crew{Show: s.SetAgents, Mask: e.secrets.Mask}}
	shell := terminal.Options{Dir: c.Dir, Env: e.agentEnv, LoginPath: e.loginPath, Timeout: e.Settings.LastGood().Terminal.Timeout}
	// A one-shot run ends with its turn, so its model must not be promised a later message.
	if w.opts().Surface.Attended {
		shell.Notify = func(text string) { s.Notify(e.secrets.Mask(text)) }
	}
	w.shell = terminal.NewShell(shell)
	e.shells.Store(s.ID(), w.shell)
	if w.errand() == nil {
		e.Terminals.follow(s.ID(), w.shell)
	}
	w.gate = &approval.Gate{Policy: w.policy, Judge: w.judge, Ask: w.askWithHooks, Remember: w.remember}
	if c.Source == demo.Source {
		return demoWorker{w}
	}
	return w
}

func (w *worker) KillProcesses() int { return w.crew.StopAll() + w.shell.KillAll() }

func (w *worker) Close() {
	w.closed.Store(true)
	w.setHeartbeat(nil)
	w.crew.StopAll()
	w.shells.Delete(w.session.ID())
	w.shell.Close()
	w.fireLast(hook.SessionClose, nil)
}

// Turn takes the settings as they are now and runs the loop.
func (w *worker) Turn(ctx context.Context) (err error) {
	defer func() {
		if err != nil && ctx.Err() == nil {
			w.Log.Error("turn failed", "chat", w.session.ID(), "error", err)
		}
	}()
	defer w.tellVoice(ctx)()
	cfg, err := w.Settings.Current()
	if err != nil {
		return err
	}
	w.secrets.Add(Secrets(cfg)...)
	routes, err := provider.Chain(cfg, w.session.TakeModel())
	if err != nil {
		return err
	}
	if cfg.Agent.Fast() {
		routes[0], _ = routes[0].Fast()
	}
	if w.opts().Surface.Attended { // a one-shot run cannot wait for prices
		w.tasks.Go(func() { w.Models.Refresh(w.ctx, routes[0]) })
	}
	if err := w.enterWorktree(ctx, w.session.State().Chat.Dir); err != nil {
		return err
	}
	defer w.Browsers.holdForTurn(w.session.ID())()
	defer w.Checkpoints.tidy()
	if err := errors.Join(w.mentionRewinds(), w.mentionCutOffAgents(), w.mentionLostAgents()); err != nil {
		return err
	}
	w.startServers(ctx, cfg)
	endHooks, err := w.hookTurn(ctx, cfg, routes[0].Model)
	if err != nil {
		return err
	}
	defer func() { endHooks(err) }()
	runner := w.runner(cfg)
	m := &model{worker: w, cfg: cfg, routes: routes, tools: runner, chosen: routes[0]}
	if err := m.loadPrefix(); err != nil {
		return err
	}

	turn := agent.Turn{Conversation: w.session, Model: m.answerWithHooks, Tools: runner, MaxSteps: cfg.Agent.MaxTurns}
	if w.opts().MaxTurns != nil {
		turn.MaxSteps = *w.opts().MaxTurns
	}
	if err := w.pursue(ctx, func() error { return m.runInTime(ctx, turn) }); err != nil {
		return err
	}
	state := w.session.State()
	w.afterTurn(state.Messages)
	if w.opts().Surface.Attended && state.Chat.Title == "" && w.naming.CompareAndSwap(false, true) {
		w.tasks.Go(func() {
			defer w.naming.Store(false)
			w.giveTitle(state.Messages)
		})
	}
	return nil
}

func (w *worker) runner(cfg *config.Config) *tool.Runner {
	r := &tool.Runner{Approve: w.approve, Remark: w.remark, Before: w.beforeTool, After: w.afterTool}
	r.Reach = func(ctx context.Context, t tool.Tool) (*approval.Elsewhere, error) { return w.reach(ctx, cfg, t) }
	if w.Checkpoints.on(cfg) {
		r.Checkpoint = w.root().checkpoint // so that rewinding a chat takes back what its agents did
	}
	if cfg.Security.RedactSecrets {
		r.Secrets = w.secrets
	}
	for _, t := range w.allTools() {
		if w.unavailable(cfg, t) == nil {
			r.Tools = append(r.Tools, t)
		}
	}
	r.Tools = append(r.Tools, w.mcpBox(cfg).Tools()...)
	return r
}

func (w *worker) remark(a approval.Action) string {
	if w.opts().NoRules || w.awayFacts(w.Settings.LastGood()) != "" {
		return ""
	}
	paths := append(append([]string{w.shell.Dir()}, a.Reads...), a.Writes...)
	if a.Dir != "" {
		paths = append(paths, a.Dir)
	}
	return w.guide.Reach(paths...)
}
