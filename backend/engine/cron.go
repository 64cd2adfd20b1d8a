package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/cron"
	"hermes/backend/fsutil"
	"hermes/backend/platform"
	"hermes/backend/prompt"
	"hermes/backend/provider"
	"hermes/backend/store"
	"hermes/backend/terminal"
	"hermes/backend/tool"
	"hermes/backend/tools/cronjob"
)

func (e *Engine) newJobs() *cron.Scheduler {
	return &cron.Scheduler{Settings: e.Settings, Store: e.Store, Host: jobHost{e}, Log: e.Log, Clock: time.Now}
}

// StartScheduler runs jobs as they come due, until the engine is closed.
func (e *Engine) StartScheduler() {
	e.tasks.Go(func() {
		if err := e.Jobs.Serve(e.ctx); err != nil && e.ctx.Err() == nil {
			e.Log.Error("the scheduler could not start", "error", err)
		}
	})
}

// StartJob runs a job now, in the background. done may be nil.
func (e *Engine) StartJob(ref string, done func(chat.Run)) error {
	claim, err := e.Jobs.Claim(e.ctx, ref, nil)
	if err != nil {
		return err
	}
	e.tasks.Go(func() {
		if run := claim.Run(e.ctx); done != nil {
			done(run)
		}
	})
	return nil
}

// jobOptions take nothing from the process, since a job must be the same whichever runs it.
func (e *Engine) jobOptions(j *cron.Job) Options {
	own := e.Settings.LastGood().Cron
	o := Options{
		Surface: Surface{Name: chat.FromCron, prompt: prompt.Job}, Source: chat.FromCron, Assets: e.options.Assets,
		Model: config.Target{Provider: j.Provider, Model: j.Model, BaseURL: j.BaseURL}, Effort: j.Effort,
	}
	if j.Provider+j.Model+j.BaseURL == "" {
		o.Model = config.Target{Provider: own.Provider, Model: own.Model}
	}
	if len(j.Toolsets) > 0 {
		o.Toolsets = j.Toolsets
	}
	if len(j.Skills) > 0 {
		o.Skills = j.Skills
	}
	return o
}

// forJobs keeps a job from making more of them.
func forJobs(t tool.Tool) bool { return t.Toolset != cronjob.Name && t.Name != "clarify" }

// jobHost is what the scheduler needs of the engine.
type jobHost struct{ *Engine }

// dir is never the folder that Hermes happened to be started in.
func (h jobHost) dir(j *cron.Job) (string, error) {
	if j.Workdir != "" {
		return j.Workdir, nil
	} else if dir := fsutil.Abs("", h.Settings.LastGood().Terminal.Cwd); filepath.IsAbs(dir) && fsutil.IsDir(dir) {
		return dir, nil
	}
	dir := h.Home.Path("workspace")
	return dir, os.MkdirAll(dir, 0o700)
}

func (h jobHost) Check(j *cron.Job) error {
	if j.Effort != "" && !slices.Contains(config.Efforts, j.Effort) {
		return fmt.Errorf("the reasoning effort is one of %s", strings.Join(config.Efforts, ", "))
	}
	if j.Provider != "" && !j.NoAgent {
		if _, err := provider.Resolve(h.Settings.LastGood(), h.jobOptions(j).Model); err != nil {
			return err
		}
	}
	known := func(name string) bool {
		return h.namesServer(name) || slices.ContainsFunc(h.Catalog(), func(t tool.Tool) bool { return selects(name, t) })
	}
	// Python Hermes has toolsets that we lack, so only a list with none of ours is a mistake.
	if len(j.Toolsets) > 0 && !slices.Equal(j.Toolsets, []string{noToolsets}) && !slices.ContainsFunc(j.Toolsets, known) {
		return fmt.Errorf("there is no toolset called %s", strings.Join(j.Toolsets, " or "))
	}
	library := h.Skills(j.Workdir)
	for _, name := range j.Skills {
		if _, err := library.Usable(name); err != nil && !j.NoAgent {
			if bundles, _ := library.Bundles(); len(bundles[name].Skills) == 0 {
				return err
			}
		}
	}
	return nil
}

func (h jobHost) Ask(ctx context.Context, j *cron.Job, text string, started func(string)) (string, error) {
	dir, err := h.dir(j)
	if err != nil {
		return "", err
	}
	title := j.Name + " · " + h.Jobs.Now().Format("2 Jan 15:04")
	s, end, err := h.startErrand(&Errand{Options: h.jobOptions(j), Dir: dir, Title: h.Mask(title), Cap: j.Cap, Allows: forJobs})
	if err != nil {
		return "", err
	}
	defer end()
	started(s.ID())
	reply, err := runErrand(ctx, s, text)
	if err != nil && !errors.Is(err, context.Canceled) {
		if hint := h.Explain(err).Hint; hint != "" {
			err = fmt.Errorf("%w\n%s", err, hint)
		}
	}
	return reply, err
}

// interpreter is the shell's word for the program that runs a job's script.
func interpreter(path string) string {
	if ext := strings.ToLower(filepath.Ext(path)); ext == ".sh" || ext == ".bash" {
		return "bash"
	}
	return `"$(command -v python3 || echo python)"`
}

// Script always runs on this machine, where the script is.
func (h jobHost) Script(ctx context.Context, j *cron.Job, path string) (string, error) {
	const mostOutput, mostError = 256 << 10, 2000
	shell := terminal.NewShell(terminal.Options{Dir: cmp.Or(j.Workdir, filepath.Dir(path)), Env: h.agentEnv, LoginPath: h.loginPath})
	defer shell.Close()
	if !shell.POSIX() {
		return "", errors.New("it needs bash, which on Windows comes with Git for Windows")
	}
	stderr, err := os.CreateTemp("", "hermes-job-")
	if err != nil {
		return "", err
	}
	defer os.Remove(stderr.Name())
	defer stderr.Close()
	text := fmt.Sprintf("%s %s </dev/null 2>%s", interpreter(path), shellquote.Join(path), shellquote.Join(stderr.Name()))
	outcome, err := shell.Run(ctx, terminal.Command{Text: text}, h.Settings.LastGood().Cron.ScriptTimeout, nil)
	if err != nil {
		return "", err
	}
	if err = outcome.Stopped; err == nil && outcome.ExitCode != 0 {
		tail := make([]byte, mostOutput)
		size, _ := stderr.Seek(0, io.SeekEnd)
		n, _ := stderr.ReadAt(tail, max(0, size-mostOutput))
		err = errors.New(strings.TrimSpace(fmt.Sprintf("exit %d\n%s", outcome.ExitCode, tool.Clip(h.Mask(string(tail[:n])), mostError))))
	}
	return outcome.Output.Text(mostOutput), err
}

func (h jobHost) Fetch(ctx context.Context, address string) (string, error) {
	page, err := h.webClient().Read(ctx, address)
	return page.Markdown, err
}

func (h jobHost) Origin(id string) platform.Place {
	s, err := h.Sessions.Open(id)
	if err != nil { // a subcommand has no conversation
		return platform.Place{}
	}
	defer s.Release()
	return (&worker{Engine: h.Engine, session: s}).opts().Origin
}

func (h jobHost) Blueprints() (all []cron.Blueprint) {
	for _, s := range h.Skills("").Offered() {
		if b := s.Blueprint(); b.Schedule != "" {
			job := cron.Change{Schedule: &b.Schedule, Prompt: &b.Prompt, Skills: cron.Names{s.Name}}
			if b.Deliver != "" {
				job.Deliver = &b.Deliver
			}
			all = append(all, cron.Blueprint{Name: s.Name, Title: s.Name, Summary: s.Description, Job: job})
		}
	}
	return all
}

// jobNews returns the latest result that has come since a time and is unread, if there is one.
func (e *Engine) jobNews(since time.Time) (news []chat.News) {
	runs, err := e.Store.Runs(store.RunFilter{UnreadSince: since, Limit: 1})
	if err != nil {
		e.Log.Warn("the inbox could not be read", "error", err)
	}
	for _, r := range runs {
		heading := chat.Heading{Title: e.line(r.Name, titleLength)}
		news = append(news, chat.News{Chat: heading, Page: "/automations/inbox", Key: fmt.Sprint(r.ID), Text: e.line(r.Report(), newsLength)})
	}
	return news
}
