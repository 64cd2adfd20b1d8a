package drive

import (
	"context"
	"errors"
	"slices"

	"hermes/backend/browser"
)

// Answer settles the dialog with an id, or with 0 the oldest, and reports what the page did next.
// A script's prompt that is accepted without text gets its default.
func (p Pilot) Answer(ctx context.Context, id int, accept bool, text *string) (*Report, error) {
	p.DialogPolicy = ""
	return p.inspect(ctx, func(ctx context.Context, r *run) error {
		prompts := r.page.Tab().Info().Prompts
		i := slices.IndexFunc(prompts, func(q browser.Prompt) bool { return id == 0 || q.ID == id })
		switch {
		case i < 0:
			return errors.New("no such dialog is open")
		case accept && prompts[i].Kind == browser.SignIn:
			return errors.New("only the user can sign in to that dialog; ask them to, or dismiss it")
		case accept && prompts[i].Kind == browser.ChooseFile:
			return errors.New("a file chooser is answered by uploading files")
		}
		q := prompts[i]
		if text == nil {
			text = &q.Default
		}
		// The page cannot be looked at now, and the action that led here is still going on.
		if r.book != nil {
			r.before = r.book.told
		}
		r.watch.loading, r.watch.leaving = false, accept && q.Kind == "beforeunload"
		if err := r.page.Answer(q.ID, browser.Reply{Accept: accept, Text: *text}); err != nil {
			return err
		}
		r.report.Subject = clip(q.Message, 60)
		r.did("%s the %s dialog", verdict(accept), q.Kind)
		return r.conclude(ctx)
	})
}

func verdict(accept bool) string {
	if accept {
		return "accepted"
	}
	return "dismissed"
}

// blocked reports whether a dialog keeps the page from running.
func (r *run) blocked() bool {
	return slices.ContainsFunc(r.page.Tab().Info().Prompts, func(q browser.Prompt) bool { return q.Kind != browser.ChooseFile })
}

// answerByPolicy answers the page's own dialogs, if the user has set how.
func (r *run) answerByPolicy() {
	// A page that never stops asking is left to the model.
	const most = 10
	accept := r.DialogPolicy == AutoAccept
	for _, q := range r.page.Tab().Info().Prompts {
		if !accept && r.DialogPolicy != AutoDismiss || q.Kind == browser.SignIn || q.Kind == browser.ChooseFile || len(r.report.Answered) == most {
			continue
		}
		if r.page.Answer(q.ID, browser.Reply{Accept: accept, Text: q.Default}) == nil {
			answered := r.dialog(q)
			answered.Answer = verdict(accept)
			r.report.Answered = append(r.report.Answered, answered)
			r.watch.leaving = q.Kind == "beforeunload" && accept
		}
	}
}

func (r *run) dialog(q browser.Prompt) Dialog {
	return Dialog{ID: q.ID, Type: q.Kind, Message: r.short(q.Message, 500), Default: r.short(q.Default, 200)}
}
