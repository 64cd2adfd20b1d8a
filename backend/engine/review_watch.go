package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/git"
	"hermes/backend/store"
)

// ReviewNews says that a chat's files may have changed, and gives the little that is always on show.
type ReviewNews struct {
	Repository bool `json:"repository"`
	// Branch is the start of a commit's id if HEAD is detached.
	Branch string `json:"branch"`
	// Undo is set if a rewind or a revert is the latest thing that happened in the chat.
	Undo *Undoable `json:"undo,omitempty"`
	// Notice is for the user, and is sent once.
	Notice string `json:"notice,omitempty"`
}

// Undoable is a rewind or a revert that can be taken back.
type Undoable struct {
	ID   int64                `json:"id"`
	Kind store.CheckpointKind `json:"kind" ts_type:"'rewind' | 'revert'"`
}

// Watch sends news at once, and then after the agent's tools, after changes in
// .git and whenever asked, until ctx ends. With tree set it watches the working tree too.
func (r Review) Watch(ctx context.Context, tree bool, asked <-chan struct{}, send func(ReviewNews)) {
	// settle lets the several writes of one command count as one change.
	const settle = 150 * time.Millisecond
	stirred := make(chan struct{}, 1)
	stir := func() {
		select {
		case stirred <- struct{}{}:
		default:
		}
	}
	var following sync.WaitGroup
	defer following.Wait()
	following.Go(func() { r.follow(ctx, stir) })
	watcher := git.NewWatcher(stir)
	defer watcher.Close()

	for c := r.engine.Checkpoints; ; {
		changed, state := c.nextChange(), r.session.State()
		place, ok := git.Locate(state.Chat.Dir)
		watcher.Watch(place, r.watchable(ctx, tree))
		news := ReviewNews{Repository: ok, Branch: place.Branch(), Notice: c.TakeNotice(state.Chat.ID)}
		if last, _ := c.undoable(state.Chat.ID, lastID(state.Messages)); last.ID != 0 { // an error costs one button
			news.Undo = &Undoable{last.ID, last.Kind}
		}
		send(news)
		select {
		case <-stirred:
		case <-changed:
		case <-asked:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(settle):
		case <-ctx.Done():
			return
		}
		select {
		case <-stirred:
		default:
		}
	}
}

func (r Review) watchable(ctx context.Context, wanted bool) []string {
	if !wanted {
		return nil
	}
	repo, err := r.Repository(ctx)
	if err != nil {
		return nil // asking for the status will say why
	}
	return repo.Watchable(ctx)
}

// follow calls stir after each event of the chat that may bear on its files.
func (r Review) follow(ctx context.Context, stir func()) {
	dir, first := r.session.State().Chat.Dir, true
	for batch := range r.session.Watch(ctx) {
		matters := slices.ContainsFunc(batch, func(e chat.Event) bool {
			if e.Chat != nil && e.Chat.Dir != dir {
				dir = e.Chat.Dir
				return true
			}
			m := e.Message
			return e.State != nil && !first || e.DropFrom != 0 || m != nil && (m.Role == chat.User || m.Tool == "process" || mayHaveWritten(*m))
		})
		if first = false; matters {
			stir()
		}
	}
}
