package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/checkpoint"
	"hermes/backend/diff"
	"hermes/backend/fsutil"
	"hermes/backend/session"
	"hermes/backend/store"
)

// RewindPlan is what a rewind to a message would do.
type RewindPlan struct {
	Files []RewindFile `json:"files"`
	// Messages counts those of the user's that would go.
	Messages int `json:"messages"`
	// Gap tells of steps whose changes cannot be taken back.
	Gap string `json:"gap,omitempty"`
}

// RewindFile is what a rewind would do to one file.
type RewindFile struct {
	File diff.File `json:"file"`
	// Problem says why the file would be left as it is.
	Problem string `json:"problem,omitempty"`
	// Conflict is set if the problem is a later change, which the user may choose to overwrite.
	Conflict bool `json:"conflict,omitempty"`
}

// Rewind asks to go back to just before one of the user's messages.
type Rewind struct {
	Message int64 `json:"message"`
	Files   bool  `json:"files"`
	Chat    bool  `json:"chat"`
	// Only, unless it is empty, holds the one file to put back, and Skip those to leave.
	Only diff.Path   `json:"only,omitempty"`
	Skip []diff.Path `json:"skip,omitempty"`
	// Force holds the files to overwrite in spite of a conflict.
	Force []diff.Path `json:"force,omitempty"`
}

// Rewound is the outcome of a rewind, or of undoing one.
type Rewound struct {
	Text string `json:"text"`
	// Prompt is the first of the messages that went or came back.
	Prompt *chat.Input `json:"prompt,omitempty"`
}

// since is what the agent did to files from some message on.
type since struct {
	dir    string
	trails []checkpoint.Trail
	gap    string
}

// since takes in the turns that were undone meanwhile, whose files stayed changed.
func (c *Checkpoints) since(state chat.State, message int64) (since, error) {
	all, err := c.records(state.Chat.ID)
	all = slices.DeleteFunc(all, func(c store.Checkpoint) bool { return c.Kind != store.ByTool || c.Message < message })
	s := since{dir: fsutil.Resolve(state.Chat.Dir), trails: checkpoint.Trails(all...)}

	covered, missing := map[string]bool{}, 0
	for _, c := range all {
		covered[c.Call] = true
	}
	for _, m := range state.Messages {
		if m.ID >= message && mayHaveWritten(m) && !covered[m.CallID] {
			missing++
		}
	}
	if missing > 0 {
		s.gap = fmt.Sprintf("There is no checkpoint for %s, so any changes made there are left out. ", english.Plural(missing, "step", "")) +
			"That happens when checkpoints are off or have been pruned, in a huge folder, on another machine, and before a branch."
	}
	return s, err
}

func mayHaveWritten(m chat.Message) bool {
	d := m.Details
	return d != nil && (len(d.Diffs) > 0 || m.Tool == "execute_code" && !d.Denied || m.Tool == "terminal" && (d.ExitCode != nil || m.Kind == chat.Interrupted))
}

// shown names a path for people: relative to dir if it is inside it.
func shown(dir, path string) diff.Path {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return diff.Path(filepath.ToSlash(rel))
	}
	return diff.Path(path)
}

func (s since) trail(path diff.Path) (checkpoint.Trail, error) {
	for _, t := range s.trails {
		if shown(s.dir, t.Path()) == path {
			return t, nil
		}
	}
	return nil, fmt.Errorf("no change to %s is on record", path)
}

func changedFiles(dir string, trails []checkpoint.Trail) []diff.File {
	files, dir := []diff.File{}, fsutil.Resolve(dir)
	for _, t := range trails {
		if status := t.Status(); status != "" {
			files = append(files, diff.File{Path: shown(dir, t.Path()), Status: status})
		}
	}
	return files
}

func names(files []diff.File, limit int) string {
	var list []string
	for _, f := range files[:min(len(files), limit)] {
		list = append(list, string(f.Path))
	}
	if more := len(files) - limit; more > 0 {
		list = append(list, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(list, ", ")
}

// Plan says what a rewind to a message would do, and changes nothing.
func (c *Checkpoints) Plan(ctx context.Context, s *session.Session, message int64) (RewindPlan, error) {
	state := s.State()
	_, from, err := session.Split(state.Messages, message)
	if err != nil {
		return RewindPlan{}, err
	}
	changes, err := c.since(state, message)
	plan := RewindPlan{Files: []RewindFile{}, Messages: countSaid(from), Gap: changes.gap}
	for _, t := range changes.trails {
		if ctx.Err() != nil {
			return plan, ctx.Err()
		}
		if f := describeMove(changes.dir, c.keeper.Plan(t)); f.File.Status != "" {
			plan.Files = append(plan.Files, f)
		}
	}
	return plan, err
}

func countSaid(messages []chat.Message) (n int) {
	for _, m := range messages {
		if m.StartsTurn() || m.Kind == chat.Steer {
			n++
		}
	}
	return n
}

func describeMove(dir string, m checkpoint.Move) RewindFile {
	f := RewindFile{File: diff.File{Path: shown(dir, m.Trail.Path()), Status: m.Status()}, Conflict: m.Conflict()}
	if m.Problem != nil {
		f.Problem = m.Problem.Error()
	}
	return f
}

// Preview shows what a rewind to a message would do to one file or, for one in conflict, what forcing it would.
func (c *Checkpoints) Preview(s *session.Session, message int64, path diff.Path) (diff.Patch, error) {
	changes, err := c.since(s.State(), message)
	if err != nil {
		return diff.Patch{}, err
	}
	t, err := changes.trail(path)
	if err != nil {
		return diff.Patch{}, err
	}
	return c.keeper.Preview(c.keeper.Plan(t)), nil
}

// Rewind takes back what the agent did to files since a message, the messages from it on, or both.
func (c *Checkpoints) Rewind(ctx context.Context, s *session.Session, r Rewind) (out Rewound, err error) {
	if !r.Files && !r.Chat {
		return out, errors.New("choose the files, the chat or both")
	}
	defer c.announce()
	err = s.Revise(func(h session.History) (err error) {
		out, err = c.rewind(ctx, h, r)
		return err
	})
	return out, err
}

func (c *Checkpoints) rewind(ctx context.Context, h session.History, r Rewind) (out Rewound, err error) {
	state := h.State()
	changes, err := c.since(state, r.Message)
	if err != nil {
		return out, err
	}
	record := recordAt(state, store.ByRewind)
	var said []string
	if r.Chat {
		before, from, err := session.Split(state.Messages, r.Message)
		if err != nil {
			return out, err
		}
		for _, m := range from {
			record.Dropped = append(record.Dropped, m.ID)
		}
		record.Message, out.Prompt = lastID(before), &chat.Input{Text: from[0].Text, Images: from[0].Images}
		said = append(said, fmt.Sprintf("Took back %s of yours and what followed.", english.Plural(countSaid(from), "message", "")))
	}
	trails := slices.DeleteFunc(changes.trails, func(t checkpoint.Trail) bool {
		path := shown(changes.dir, t.Path())
		return !r.Files || r.Only != "" && path != r.Only || slices.Contains(r.Skip, path)
	})
	moves, err := c.keeper.Rewind(ctx, &record, trails, func(path string) bool { return slices.Contains(r.Force, shown(changes.dir, path)) })
	if err != nil {
		return out, err
	}
	if r.Files {
		said = append(said, report(changes.dir, moves), changes.gap)
	}
	if out.Text = strings.TrimSpace(strings.Join(said, "\n")); r.Chat {
		err = h.Drop(r.Message)
	}
	return out, err
}

// report says what became of some moves.
func report(dir string, moves []checkpoint.Move) string {
	const listed = 10
	var back, deleted []diff.File
	var said, left []string
	for _, m := range moves {
		switch f := describeMove(dir, m); {
		case f.File.Status == "":
		case f.Problem != "":
			left = append(left, fmt.Sprintf("Left %s as it is: %s.", f.File.Path, f.Problem))
		case f.File.Status == diff.Deleted:
			deleted = append(deleted, f.File)
		default:
			back = append(back, f.File)
		}
	}
	if len(left) > listed {
		left = append(left[:listed], fmt.Sprintf("Left %d more.", len(left)-listed))
	}
	if len(back) > 0 {
		said = append(said, fmt.Sprintf("Put back %s.", names(back, listed)))
	}
	if len(deleted) > 0 {
		said = append(said, fmt.Sprintf("Deleted %s.", names(deleted, listed)))
	}
	first := cmp.Or(strings.Join(said, " "), "No file was changed.")
	return strings.Join(append([]string{first}, left...), "\n")
}

// undoable returns the latest rewind or revert that changed anything, among those since a message.
func (c *Checkpoints) undoable(id string, message int64) (store.Checkpoint, error) {
	list, err := c.engine.Store.UserCheckpoints(id, message)
	for _, record := range slices.Backward(list) {
		if len(record.Changes)+len(record.Dropped) > 0 {
			return record, err
		}
	}
	return store.Checkpoint{}, err
}

// Undo takes back the latest rewind or revert. Messages come back only if the chat has not gone on without them.
func (c *Checkpoints) Undo(ctx context.Context, s *session.Session) (out Rewound, err error) {
	record, err := c.undoable(s.ID(), 0)
	if err != nil {
		return out, err
	}
	defer c.announce()
	if record.Kind == store.ByRevert { // like the revert itself, this need not wait for a turn
		moves, err := c.keeper.Undo(ctx, record)
		return Rewound{Text: report(fsutil.Resolve(record.Dir), moves)}, err
	}
	err = s.Revise(func(h session.History) (err error) {
		out, err = c.undo(ctx, h)
		return err
	})
	return out, err
}

func (c *Checkpoints) undo(ctx context.Context, h session.History) (out Rewound, err error) {
	state := h.State()
	record, err := c.undoable(state.Chat.ID, 0)
	if err != nil {
		return out, err
	} else if record.ID == 0 {
		return out, errors.New("there is no rewind or revert to undo")
	}
	var said []string
	switch n := len(state.Messages); {
	case len(record.Dropped) == 0, slices.ContainsFunc(state.Messages, func(m chat.Message) bool { return m.ID == record.Dropped[0] }):
	case lastID(state.Messages) != record.Message:
		said = append(said, "The chat has changed since the rewind, so its messages were not brought back.")
	default:
		if err := h.Restore(record.Dropped); err != nil {
			return out, err
		}
		first := h.State().Messages[n]
		said, out.Prompt = append(said, "Brought the messages back."), &chat.Input{Text: first.Text, Images: first.Images}
	}
	moves, err := c.keeper.Undo(ctx, record)
	if len(moves) > 0 {
		said = append(said, report(fsutil.Resolve(state.Chat.Dir), moves))
	}
	out.Text = strings.Join(said, "\n")
	return out, err
}

// Branch starts a chat with all that came before one of the user's messages, and returns its id and that message.
func Branch(s *session.Session, message int64) (id string, prompt chat.Input, err error) {
	before, from, err := session.Split(s.State().Messages, message)
	if err != nil {
		return "", prompt, err
	}
	id, err = s.Branch("", before)
	return id, chat.Input{Text: from[0].Text, Images: from[0].Images}, err
}
