package drive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/dom"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

// Upload gives files to a file field, to the chooser that a click on a target opens or, with no target, to an open chooser.
func (p Pilot) Upload(ctx context.Context, t Target, paths []string) (*Report, error) {
	if len(paths) == 0 {
		return &Report{}, errors.New("name the files to upload")
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return &Report{}, fmt.Errorf("there is no file %s", path)
		}
		names[i] = filepath.Base(path)
	}
	return p.act(ctx, func(ctx context.Context, r *run) (err error) {
		if r.Window.Browser().Distant() {
			return browser.ErrDistant
		}
		to := element{name: "the file chooser"}
		var kind string
		if !t.empty() {
			if to, err = r.subject(ctx, t); err == nil {
				err = r.on(ctx, to, &kind, "entryKind")
			}
		}
		switch {
		case err != nil:
		case kind == "file":
			err = r.setFiles(ctx, to, paths)
		default:
			err = r.answerChooser(ctx, t, paths)
		}
		if err == nil || isPrompt(err) && kind == "file" {
			r.did("gave %s to %s", strings.Join(names, ", "), to.name)
			r.report.expectsEffect = true
		}
		return err
	})
}

var errOneFile = errors.New("it takes only one file")

func (r *run) setFiles(ctx context.Context, e element, paths []string) error {
	var field struct{ Multiple, Disabled bool }
	if err := r.on(ctx, e, &field, "fileField"); err != nil {
		return err
	}
	if field.Disabled {
		return fmt.Errorf("%s is disabled", e.name)
	}
	if len(paths) > 1 && !field.Multiple {
		return errOneFile
	}
	r.point(ctx, e, "upload")
	if q, open := r.chooser(); open {
		_ = r.page.Answer(q.ID, browser.Reply{}) // it is no longer needed, if it is still there
	}
	return r.patiently(ctx, e.frame, func(ctx context.Context) error {
		object, err := e.frame.Object(ctx, "elementOf", e.Node)
		if err != nil {
			return err
		}
		return devtools.Do(ctx, e.frame.Session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: object})
	})
}

func (r *run) answerChooser(ctx context.Context, t Target, paths []string) error {
	defer r.page.CatchChoosers()()
	stale, _ := r.chooser()
	if t.empty() {
		stale.ID = 0
	} else if err := r.click(ctx, t, Single, "click"); err != nil {
		return err
	}
	for began := time.Now(); ; {
		changed := r.Window.Changed()
		switch q, open := r.chooser(); {
		case open && q.ID != stale.ID && len(paths) > 1 && !q.Multiple:
			return errOneFile
		case open && q.ID != stale.ID:
			return r.page.Answer(q.ID, browser.Reply{Accept: true, Files: paths})
		case t.empty() || time.Since(began) > r.patience()/2:
			return errors.New("no file chooser is open; give the file field, or the button that opens its chooser")
		}
		if err := await(ctx, changed, r.patience()/2); err != nil {
			return err
		}
	}
}

func (r *run) chooser() (browser.Prompt, bool) {
	prompts := r.page.Tab().Info().Prompts
	if i := slices.IndexFunc(prompts, func(q browser.Prompt) bool { return q.Kind == browser.ChooseFile }); i >= 0 {
		return prompts[i], true
	}
	return browser.Prompt{}, false
}
