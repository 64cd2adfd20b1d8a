package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/prompt"
	"hermes/backend/provider"
	"hermes/backend/session"
	"hermes/backend/store"
	"hermes/backend/worktree"
)

// conversation returns the one to run in, set up as the flags say, with what the user should be warned of.
func (q *query) conversation(ctx context.Context, e *engine.Engine) (s *session.Session, warnings []string, err error) {
	if _, err := e.Settings.Current(); err != nil {
		return nil, nil, err
	}
	warnings = e.Warnings()
	if unknown := e.UnknownToolsets(); len(unknown) > 0 {
		text := "there is no toolset named " + strings.Join(unknown, " or ") + "; `hermes tools list` shows them"
		if len(unknown) == len(q.options.Toolsets) {
			return nil, nil, usagef("%s", text)
		}
		warnings = append(warnings, text)
	}
	here := e.StartDir()
	if q.in != "" {
		here, _ = os.Getwd()
	}
	id, err := q.find(e, here)
	if err != nil {
		return nil, nil, err
	}
	if id == "" {
		s = e.NewChat(here)
	} else if s, err = e.Sessions.Open(id); err != nil {
		return nil, nil, err
	}
	dir := s.State().Chat.Dir
	switch repository, _, inTree := worktree.Locate(dir); {
	case q.stayHere || q.in != "":
		dir = here
	case inTree && q.worktree:
		dir = repository
	case !fsutil.IsDir(dir) && (!inTree || !fsutil.IsDir(repository)): // a turn makes a removed tree again
		warnings = append(warnings, fmt.Sprintf("the conversation's folder %s is gone, so it goes on in %s", dir, here))
		dir = here
	}
	if err := q.prepare(ctx, e, s, dir, id != ""); err != nil {
		s.Release()
		return nil, nil, err
	}
	return s, warnings, nil
}

func (q *query) prepare(ctx context.Context, e *engine.Engine, s *session.Session, dir string, resumed bool) error {
	cfg, now, target := e.Settings.LastGood(), s.State().Chat, q.options.Model
	if resumed && target.Provider == "" && !provider.NamesProvider(cfg, target.Model) {
		target.Provider, target.Model = now.Provider, cmp.Or(target.Model, now.Model)
	}
	route, err := provider.Resolve(cfg, target)
	if errors.Is(err, provider.ErrNotConfigured) {
		return fmt.Errorf("%w; run `hermes setup` or `hermes desktop` to connect one, or pass --model", err)
	} else if err != nil {
		return err
	}
	for _, name := range q.options.Skills {
		if err := e.Skills(dir).Check(name); err != nil && !q.options.NoRules {
			return usageError{errors.New(printable(asSubcommands(err.Error())))}
		}
	}
	if q.worktree {
		tree, err := e.NewWorktree(ctx, dir, "")
		if err != nil {
			return err
		}
		if dir = tree.Dir; tree.Stale {
			fmt.Fprintln(q.Stderr, "Warning: the worktree may be behind.", printable(tree.Origin))
		}
	}
	if q.createIfMissing && !resumed {
		err = s.Rename(q.resumeAs)
	}
	if q.yolo && !q.options.Surface.Attended { // the terminal does so for each chat that it opens
		err = errors.Join(err, s.SetYolo(true))
	}
	return errors.Join(err, s.Update(func(c *chat.Conversation) {
		c.Provider, c.Model, c.Dir, c.Effort = route.Provider, route.Model, dir, cmp.Or(q.options.Effort, c.Effort)
	}))
}

// find returns the id of the conversation to resume, or none for a new one.
func (q *query) find(e *engine.Engine, here string) (string, error) {
	switch ref := q.resume + q.resumeAs; ref {
	case "":
		return "", nil
	case latest:
		wanted := store.Listing{Listed: true, Source: q.options.Source, Limit: 1}
		if q.in != "" {
			wanted.Within = prompt.FindProject(here).Root
		}
		entries, err := e.Store.Recent(wanted)
		if len(entries) == 0 {
			return "", cmp.Or(err, errors.New("there is no conversation to continue yet"))
		}
		return entries[0].Chat.ID, err
	default:
		if !q.createIfMissing {
			return e.Store.Find(ref)
		}
		id, err := e.Store.Find(session.OneLine(ref, session.MaxTitle)) // as it would have been stored
		if errors.Is(err, store.ErrNotFound) {
			err = nil
		}
		return id, err
	}
}
