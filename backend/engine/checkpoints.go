package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/checkpoint"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/git"
	"hermes/backend/store"
)

// Checkpoints keeps what files held before the agent changed them, and puts it back.
type Checkpoints struct {
	engine *Engine
	keeper *checkpoint.Keeper
	// steps counts those under way, and any pruning. An interrupted step may outlast its turn.
	steps sync.WaitGroup
	// running counts the steps of tools that are under way.
	running atomic.Int32
	// late is held for reading by each interrupted step that has yet to store its record.
	late sync.RWMutex
	// untidy is set if something was kept or dropped since the last pruning.
	untidy atomic.Bool

	mu sync.Mutex
	// notices holds what each chat's user has yet to be told, and told all that ever was there.
	notices map[string]string
	told    map[[2]string]bool
	changed chan struct{}
}

func newCheckpoints(e *Engine) *Checkpoints {
	keeper := checkpoint.New(checkpoint.Options{
		Dir:       e.Home.Path("rewind"), // checkpoints/ is Python Hermes's
		Store:     e.Store,
		Limits:    func() config.Checkpoints { return e.Settings.LastGood().Checkpoints },
		Avoid:     []string{fsutil.Resolve(userHome()), fsutil.Resolve(e.Home.Root), fsutil.Resolve(e.Home.Dir)},
		Protected: approval.Policy{HermesRoot: e.Home.Root, UserHome: userHome()}.Secrets,
	})
	return &Checkpoints{engine: e, keeper: keeper, notices: map[string]string{}, told: map[[2]string]bool{}, changed: make(chan struct{})}
}

func (c *Checkpoints) on(cfg *config.Config) bool {
	o, enabled := c.engine.options, cfg.Checkpoints.Enabled
	return o.Checkpoints || enabled == nil && o.Surface.Name == Window().Name || enabled != nil && *enabled
}

// checkpoint wraps every tool call. A failure to keep files never stops the call; the user is told.
func (w *worker) checkpoint(ctx context.Context, call string, a approval.Action) (done func()) {
	c, state := w.Checkpoints, w.session.State()
	if a.Command == "" && len(a.Writes) == 0 {
		return func() {}
	}
	step, err := c.begin(ctx, state.Chat, a)
	if err != nil {
		if ctx.Err() == nil {
			c.notify(state.Chat.ID, state.Chat.Dir, err)
		}
		return func() {}
	}
	c.steps.Add(1)
	c.running.Add(1)
	end := func() {
		defer c.running.Add(-1)
		defer c.steps.Done()
		record := recordAt(state, store.ByTool)
		record.Call = call
		if err := step.End(&record); err != nil {
			c.notify(state.Chat.ID, state.Chat.Dir, err)
		}
		c.untidy.Store(true)
	}
	return func() {
		if ctx.Err() == nil {
			end()
			return
		}
		c.late.RLock()
		go func() { // Stop must not wait for a scan
			end()
			c.late.RUnlock()
			c.announce()
		}()
	}
}

// UserEdit wraps the user's saving of a file, which a command that is running would otherwise take for its own doing.
func (c *Checkpoints) UserEdit(ctx context.Context, path string) (done func()) {
	if c.running.Load() == 0 {
		return c.announce
	}
	step, err := c.keeper.Begin(ctx)
	if err != nil {
		return c.announce
	}
	if _, err := step.WatchFile(path); err != nil {
		step.Abandon()
		return c.announce
	}
	return func() {
		if err := step.End(&store.Checkpoint{Kind: store.ByEditor}); err != nil {
			c.engine.Log.Warn("a save may pass for the agent's", "path", path, "error", err)
		}
		c.announce()
	}
}

// records returns a chat's checkpoints, with that of a step which has only just been stopped.
func (c *Checkpoints) records(id string) ([]store.Checkpoint, error) {
	c.late.Lock()
	defer c.late.Unlock()
	return c.engine.Store.Checkpoints(id)
}

// begin keeps the files that a call names or, for a command, all that it is likely to reach.
func (c *Checkpoints) begin(ctx context.Context, in chat.Conversation, a approval.Action) (*checkpoint.Step, error) {
	step, err := c.keeper.Begin(ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range a.Writes {
		if err == nil {
			_, err = step.WatchFile(path)
		}
	}
	if err == nil && a.Command != "" {
		err = c.watchFolders(ctx, step, in, a.Dir)
	}
	if err != nil {
		step.Abandon()
	}
	return step, err
}

// watchFolders fails only for the chat's own folder, since a step without that counts as a gap.
func (c *Checkpoints) watchFolders(ctx context.Context, step *checkpoint.Step, in chat.Conversation, workdir string) error {
	if err := step.WatchFolder(ctx, in.Dir); err != nil {
		return err
	}
	folders := c.engine.Folders(in)
	covered := slices.ContainsFunc(folders, func(dir string) bool { return fsutil.Within(fsutil.Resolve(dir), fsutil.Resolve(workdir)) })
	// Elsewhere only a repository counts. In a place such as /tmp, most changes would be other programs'.
	if place, ok := git.Locate(workdir); ok && !covered {
		folders = append(folders, place.Root)
	}
	for _, dir := range folders[1:] {
		if err := step.WatchFolder(ctx, dir); err != nil && ctx.Err() == nil {
			c.notify(in.ID, dir, err)
		}
	}
	return ctx.Err()
}

// recordAt returns a checkpoint that follows the conversation's latest message.
func recordAt(state chat.State, kind store.CheckpointKind) store.Checkpoint {
	return store.Checkpoint{
		ConversationID: state.Chat.ID, Kind: kind, Dir: state.Chat.Dir, Turn: lastPrompt(state.Messages).ID, Message: lastID(state.Messages),
	}
}

func lastID(messages []chat.Message) int64 {
	if len(messages) == 0 {
		return 0
	}
	return messages[len(messages)-1].ID
}

// notify tells a chat's user why a step has no checkpoint, once for its folder.
func (c *Checkpoints) notify(id, dir string, err error) {
	text := fmt.Sprintf("A checkpoint could not be taken, so that step cannot be rewound: %v.", err)
	if huge, ok := errors.AsType[*checkpoint.TooLargeError](err); ok {
		text = fmt.Sprintf("Commands get no checkpoints in %s, because it %v. Edits by the file tools can still be rewound.", dir, huge)
	} else {
		c.engine.Log.Warn("no checkpoint", "chat", id, "error", err)
	}
	c.mu.Lock()
	if key := [2]string{id, dir}; !c.told[key] {
		c.told[key], c.notices[id] = true, text
	}
	c.mu.Unlock()
	c.announce()
}

// TakeNotice returns what a chat's user has yet to be told about its checkpoints, if anything.
func (c *Checkpoints) TakeNotice(id string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.notices, id)
	return c.notices[id]
}

// announce wakes those who wait on nextChange. It is for what no event of a conversation tells.
func (c *Checkpoints) announce() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.changed)
	c.changed = make(chan struct{})
}

func (c *Checkpoints) nextChange() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.changed
}

// mentionRewinds tells the model of files that the user put back between the
// last turn and this one, since it would take them to be as it left them.
func (w *worker) mentionRewinds() error {
	state := w.session.State()
	n := len(state.Messages)
	if n < 2 || !state.Messages[n-1].StartsTurn() {
		return nil
	}
	list, err := w.Store.UserCheckpoints(state.Chat.ID, lastID(chat.WithoutSummaries(state.Messages[:n-1])))
	// It has no memory of changes whose messages went with them.
	list = slices.DeleteFunc(list, func(c store.Checkpoint) bool { return len(c.Dropped) > 0 })
	files := changedFiles(state.Chat.Dir, checkpoint.Trails(list...))
	if err != nil || len(files) == 0 {
		return err
	}
	text := "The user took back changes to some files before this message.\nRead them again before you rely on them: " + names(files, 30)
	return w.session.Append(chat.Message{Role: chat.User, Kind: chat.Notice, Text: text})
}

// tidy applies the limits in the background, if anything has been kept since it last did.
func (c *Checkpoints) tidy() {
	if !c.untidy.Swap(false) {
		return
	}
	c.steps.Go(func() {
		if err := c.keeper.Prune(); err != nil {
			c.engine.Log.Warn("old checkpoints were not removed", "error", err)
		}
	})
}

// Forget drops the checkpoints of a chat that was deleted.
func (c *Checkpoints) Forget(id string) {
	if n, err := c.engine.Store.DeleteCheckpoints(id); err != nil {
		c.engine.Log.Warn("a deleted chat's checkpoints were not removed", "chat", id, "error", err)
	} else if n > 0 {
		c.untidy.Store(true)
		c.tidy()
	}
}

func (c *Checkpoints) close() { c.steps.Wait() }
