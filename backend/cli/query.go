package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/provider"
	"hermes/backend/session"
	"hermes/backend/store"
)

const latest = "latest"

// query is one prompt answered in a pipe.
type query struct {
	*Program
	text, file       string
	images           []string
	model, provider  string
	toolsets, skills []string
	resume, resumeAs string
	maxTurns         int
	yolo             bool
	checkpoints      bool
	// watch shows progress. It may be nil.
	watch func(iter.Seq[[]chat.Event])
}

// outcome is how a query's turn went.
type outcome struct {
	id, reply string
	err       error
	failure   *chat.Failure
}

func (q *query) addFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVarP(&q.model, "model", "m", "", "use this `model`, alias or provider:model")
	f.StringVar(&q.provider, "provider", "", "use the built-in or configured provider with this `name`")
	f.StringSliceVarP(&q.toolsets, "toolsets", "t", nil, "offer only these `toolsets`, separated by commas")
	f.StringSliceVarP(&q.skills, "skills", "s", nil, "load these `skills` or bundles first, separated by commas")
	f.StringArrayVar(&q.images, "image", nil, "attach the image at this `path`")
	f.StringVarP(&q.resume, "resume", "r", "", "go on with the conversation that has this `id`, id prefix or title, or the latest")
	f.StringVarP(&q.resumeAs, "continue", "c", "", "go on with the conversation that has this `title`, or the latest")
	f.Lookup("continue").NoOptDefVal = latest
	f.IntVar(&q.maxTurns, "max-turns", 0, "stop after this `number` of model requests; 0 for no limit (default agent.max_turns)")
	f.BoolVar(&q.yolo, "yolo", false, "run dangerous commands without approval")
	f.BoolVar(&q.checkpoints, "checkpoints", false, "keep what files held before the agent changes them, for /rollback (default checkpoints.enabled)")
}

func (q *query) hasFlags(cmd *cobra.Command) bool {
	given := cmd.Flags().NFlag()
	return given > 1 || given == 1 && !cmd.Flags().Changed("profile")
}

// run returns an error if the turn could not be started, and otherwise its outcome.
func (q *query) run(cmd *cobra.Command) (outcome, error) {
	ctx := cmd.Context()
	if q.resume != "" && q.resumeAs != "" {
		return outcome{}, usagef("give either --resume or --continue")
	}
	if f := cmd.Flags(); q.resume+q.resumeAs == "" && (f.Changed("resume") || f.Changed("continue")) {
		return outcome{}, usagef("the id or title to resume is empty") // as when a script's variable is unset
	}
	input, err := q.input(ctx)
	if err != nil {
		return outcome{}, err
	}
	options := engine.Options{Surface: engine.Pipe(), Toolsets: q.toolsets, Skills: q.skills, Checkpoints: q.checkpoints}
	if cmd.Flags().Changed("max-turns") {
		options.MaxTurns = &q.maxTurns
	}
	e, err := q.open(options)
	if err != nil {
		return outcome{}, err
	}
	defer e.Close()
	s, err := q.conversation(e)
	if err != nil {
		return outcome{}, err
	}
	defer s.Release()

	before := s.State()
	stopWatching := q.startWatching(s)
	out := outcome{id: s.ID(), err: s.Run(ctx, input, func() {
		if q.watch != nil {
			progress{q.Stderr}.line("… ", "Another process is running a turn in this conversation; waiting for it to end.")
		}
	})}
	stopWatching()
	if notice := e.Checkpoints.TakeNotice(s.ID()); notice != "" {
		fmt.Fprintln(q.Stderr, "Warning:", printable(notice))
	}
	after := s.State()
	if len(after.Messages) == len(before.Messages) { // not even the prompt was stored
		if ctx.Err() != nil {
			return out, exit(exitInterrupted)
		}
		return out, out.err
	}
	if out.failure = after.Activity.Failure; out.err == nil || errors.Is(out.err, agent.ErrPartial) {
		out.reply = finalReply(after.Messages)
	}
	return out, nil
}

// startWatching returns once the watcher has the state, so that it misses no event.
func (q *query) startWatching(s *session.Session) (stop func()) {
	if q.watch == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	ready, done := make(chan struct{}), make(chan struct{})
	started := sync.OnceFunc(func() { close(ready) })
	go func() {
		defer close(done)
		q.watch(func(yield func([]chat.Event) bool) {
			for batch := range s.Watch(ctx) {
				if started(); !yield(batch) {
					return
				}
			}
		})
	}()
	<-ready
	return func() { cancel(); <-done }
}

func (q *query) input(ctx context.Context) (in chat.Input, err error) {
	if in.Text = q.text; q.file != "" {
		data, err := q.read(ctx, q.file, 2*session.MaxText) // UTF-16 takes twice the room
		if err != nil {
			return in, err
		}
		if in.Text, err = fsutil.Decode(data); err != nil {
			return in, err
		}
	}
	for _, path := range q.images {
		data, err := q.read(ctx, path, chat.MaxImageSize)
		if err != nil {
			return in, err
		}
		image, err := chat.NewImage(data)
		if err != nil {
			return in, fmt.Errorf("%s: %w", path, err)
		}
		in.Images = append(in.Images, image)
	}
	if strings.TrimSpace(in.Text) == "" && len(in.Images) == 0 {
		return in, usagef("the query is empty")
	}
	return in, nil
}

// read reads a file, or stdin for "-", up to just past limit, where the
// caller's own check refuses it. It gives up if ctx ends.
func (q *query) read(ctx context.Context, path string, limit int64) (data []byte, err error) {
	from := q.Stdin
	if path != "-" {
		f, err := os.Open(fsutil.Abs("", path))
		if err != nil {
			return nil, err
		}
		defer f.Close()
		from = f
	}
	done := make(chan error, 1)
	var read []byte
	go func() {
		var err error
		read, err = io.ReadAll(io.LimitReader(from, limit+4))
		done <- err
	}()
	select {
	case err = <-done:
		return read, err
	case <-ctx.Done():
		return nil, exit(exitInterrupted)
	}
}

// conversation returns the conversation to run in, set up as the flags say.
func (q *query) conversation(e *engine.Engine) (*session.Session, error) {
	cfg, err := e.Settings.Current()
	if err != nil {
		return nil, err
	}
	warnings := e.Warnings()
	if unknown := e.UnknownToolsets(); len(unknown) > 0 {
		text := "there is no toolset named " + strings.Join(unknown, " or ") + "; `hermes tools list` shows them"
		if len(unknown) == len(q.toolsets) {
			return nil, usagef("%s", text)
		}
		warnings = append(warnings, text)
	}
	s, err := q.find(e)
	if err != nil {
		return nil, err
	}
	now := s.State().Chat
	target := config.Target{Provider: q.provider, Model: q.model}
	if q.provider == "" && !provider.NamesProvider(cfg, q.model) && q.resume+q.resumeAs != "" {
		if target.Provider = now.Provider; q.model == "" {
			target.Model = now.Model
		}
	}
	route, err := provider.Resolve(cfg, target)
	if errors.Is(err, provider.ErrNotConfigured) {
		err = fmt.Errorf("%w; run `hermes desktop` or `hermes dashboard` to connect one, or pass --model", err)
	}
	dir := now.Dir
	if !fsutil.IsDir(dir) {
		dir = e.StartDir()
		warnings = append(warnings, fmt.Sprintf("the conversation's folder %s is gone, so it goes on in %s", now.Dir, dir))
	}
	for _, name := range q.skills {
		if unusable := e.Skills(dir).Check(name); unusable != nil && err == nil {
			err = usageError{errors.New(printable(asSubcommands(unusable.Error())))}
		}
	}
	if err == nil {
		err = errors.Join(s.SetYolo(q.yolo), s.Update(func(c *chat.Conversation) { c.Provider, c.Model, c.Dir = route.Provider, route.Model, dir }))
	}
	if err != nil {
		s.Release()
		return nil, err
	}
	for _, warning := range warnings {
		fmt.Fprintln(q.Stderr, "Warning:", warning)
	}
	return s, nil
}

func (q *query) find(e *engine.Engine) (*session.Session, error) {
	var (
		id  string
		err error
	)
	switch ref := q.resume + q.resumeAs; ref {
	case "":
		return e.NewChat(e.StartDir()), nil
	case latest:
		if id, err = e.Store.Latest(); errors.Is(err, store.ErrNotFound) {
			err = errors.New("there is no conversation to continue yet")
		}
	default:
		id, err = e.Store.Find(ref)
	}
	if err != nil {
		return nil, err
	}
	return e.Sessions.Open(id)
}
