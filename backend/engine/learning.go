package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/compact"
	"hermes/backend/learn"
	"hermes/backend/memory"
	"hermes/backend/provider"
	"hermes/backend/skill"
	"hermes/backend/tool"
)

// afterTurn starts what Hermes does by itself to get better. A one-shot run cannot wait for that.
func (w *worker) afterTurn(messages []chat.Message) {
	if !w.opts().Surface.Attended {
		return
	}
	if learn.Due(w.Settings.LastGood(), messages) {
		_ = w.startReview("", false) // if none can start, the next that is due covers this turn too
	}
	w.tasks.Go(func() {
		tidied, err := w.Skills("").Curate(w.ctx, skill.Round{Now: time.Now(), Unasked: true})
		if err != nil && w.ctx.Err() == nil {
			w.Log.Warn("the curator failed", "error", err)
		} else if news := tidied.String(); news != "" {
			w.session.Tell("Some skills have gone unused. " + news)
			w.Announce()
		}
	})
}

func (e *Engine) refineCommand() command.Command {
	return command.Command{
		Name: "refine", Args: "[focus]", Summary: "Look back over this chat for memories and skills to save",
		Run: func(_ context.Context, c command.Call) (command.Result, error) {
			w := &worker{Engine: e, session: c.Session} // a review needs no shell
			return command.Result{Text: "Reviewing this chat in the background."}, w.startReview(c.Args, true)
		},
	}
}

// startReview copies the conversation as it stands. Unless the user asked for it, a review speaks only if it saved something.
func (w *worker) startReview(focus string, asked bool) error {
	review, err := w.newReview(focus)
	if err != nil {
		return err
	}
	id := w.session.ID()
	held, err := w.Sessions.Open(id)
	if err != nil {
		return err
	}
	if _, running := w.reviewing.LoadOrStore(id, true); running {
		held.Release()
		return errors.New("this chat is being reviewed already")
	}
	w.tasks.Go(func() {
		defer held.Release()
		news, err := w.runReview(review)
		w.reviewing.Delete(id)
		if err != nil && w.ctx.Err() == nil {
			w.Log.Warn("the review failed", "chat", id, "error", err)
		}
		if asked && err != nil {
			news = "The review failed: " + w.Explain(err).Message + "\n" + news
		} else if asked {
			news = cmp.Or(news, "The review found nothing to save.")
		}
		if news != "" {
			held.Tell(news)
		}
	})
	return nil
}

func (w *worker) runReview(review learn.Review) (news string, err error) {
	ctx, cancel := context.WithTimeout(w.ctx, cmp.Or(w.Settings.LastGood().Auxiliary[reviewTask].Timeout, 10*time.Minute))
	defer cancel()
	start := time.Now().UnixMilli()
	err = review.Run(ctx)
	lessons, unread := w.Store.LessonsFrom(chat.Source{Chat: w.session.ID(), Teacher: chat.Review}, start)
	return learn.Report(lessons), errors.Join(err, unread)
}

const reviewTask = "background_review"

func (w *worker) newReview(focus string) (learn.Review, error) {
	cfg, state := w.Settings.LastGood(), w.session.State()
	runner := &tool.Runner{Secrets: w.secrets, Tools: slices.DeleteFunc(append(w.skillTools(chat.Review), w.memoryTool(chat.Review)),
		func(t tool.Tool) bool { return w.unavailable(cfg, t) != nil })}
	w.hookAgreed(runner, cfg)
	prefix, err := w.Store.Prefix(state.Chat.ID)
	switch {
	case err != nil:
		return learn.Review{}, err
	case len(state.Messages) == 0:
		return learn.Review{}, errors.New("there is nothing to review yet")
	case len(runner.Tools) == 0:
		return learn.Review{}, errors.New("the memory and skills toolsets are off, so a review could save nothing")
	case !slices.ContainsFunc(prefix.Tools, func(t chat.ToolSchema) bool { return t.Name == runner.Tools[0].Name }): // as in an imported chat
		prefix.Tools = runner.Schemas()
	}
	routes, err := w.asideRoutes(reviewTask)
	if err != nil {
		return learn.Review{}, err
	}
	return learn.Review{
		Focus: focus, Tools: runner, Memory: w.maskedMemory(),
		Budget: compact.Budget{Compression: cfg.Compression, Window: w.Models.Info(routes[0]).Window},
		Request: provider.Request{
			System: prefix.System, Tools: prefix.Tools, Messages: compact.View(state.Messages),
			Effort: cmp.Or(cfg.Auxiliary[reviewTask].Effort, state.Chat.Effort), CacheKey: state.Chat.ID,
		},
		Complete: func(ctx context.Context, request provider.Request) (provider.Reply, error) {
			return w.complete(ctx, routes, request, provider.Listener{})
		},
	}, nil
}

// maskedMemory hides any secret that the user has typed into the files.
func (e *Engine) maskedMemory() []memory.Page {
	pages := slices.DeleteFunc(e.Memory().Pages(), func(p memory.Page) bool { return !p.Enabled })
	for _, p := range pages {
		for i, entry := range p.Entries {
			p.Entries[i] = e.secrets.Mask(entry)
		}
	}
	return pages
}
