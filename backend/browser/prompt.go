package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser/devtools"
)

// The kinds of prompt besides a script's own: alert, confirm, prompt and beforeunload.
const (
	SignIn     = "signin"
	ChooseFile = "file"
)

// Prompt is something that a browser would ask in a dialog of its own.
type Prompt struct {
	ID   int    `json:"id"`
	Kind string `json:"kind" ts_type:"'alert' | 'confirm' | 'prompt' | 'beforeunload' | 'signin' | 'file'"`
	// From is the URL or origin that asks.
	From     string `json:"from,omitempty"`
	Message  string `json:"message,omitempty"`
	Default  string `json:"default,omitempty"`
	Multiple bool   `json:"multiple,omitempty"`
}

// Reply answers a Prompt. The zero value dismisses it.
type Reply struct {
	Accept bool `json:"accept"`
	// Text is the answer to a script's prompt, or the user name for signing in.
	Text     string   `json:"text,omitempty"`
	Password string   `json:"password,omitempty"`
	Files    []string `json:"files,omitempty"`
}

// PromptError says that the page can do nothing until a prompt is answered.
type PromptError struct{ Prompt }

func (e *PromptError) Error() string {
	if e.Kind == SignIn {
		return e.From + " asks for a user name and password"
	}
	return fmt.Sprintf("the page is waiting on its %s dialog: %q", e.Kind, e.Message)
}

type prompt struct {
	Prompt
	// answer must not block.
	answer func(Reply)
	// url is that of the request that waits for a sign-in.
	url string
}

func (q *prompt) isDialog() bool { return q.Kind != SignIn && q.Kind != ChooseFile }

func (p *Page) ask(q Prompt, answer func(Reply)) *prompt {
	q.ID = p.tab.window.browser.newID()
	asked := &prompt{Prompt: q, answer: answer}
	if p.prompts = append(p.prompts, asked); q.Kind != ChooseFile {
		p.block(&PromptError{q})
	}
	return asked
}

func (p *Page) clearPrompts(gone func(*prompt) bool) {
	p.prompts = slices.DeleteFunc(p.prompts, gone)
	if p.free.Err() == nil {
		return
	}
	p.unblock()
	if i := slices.IndexFunc(p.prompts, func(q *prompt) bool { return q.Kind != ChooseFile }); i >= 0 {
		p.block(&PromptError{p.prompts[i].Prompt})
	}
}

func (p *Page) unblock() { p.free, p.block = context.WithCancelCause(p.life) }

// Answer settles a prompt.
func (p *Page) Answer(id int, r Reply) error {
	defer p.lock()()
	i := slices.IndexFunc(p.prompts, func(q *prompt) bool { return q.ID == id })
	if i < 0 {
		return errors.New("that dialog is no longer open")
	}
	if r.Accept && len(r.Files) > 0 && p.tab.window.browser.Distant() {
		return ErrDistant
	}
	p.prompts[i].answer(r)
	p.clearPrompts(func(q *prompt) bool { return q.ID == id })
	p.tab.window.changed()
	return nil
}

func (p *Page) dismissPrompts() {
	for _, q := range p.tab.Info().Prompts {
		_ = p.Answer(q.ID, Reply{})
	}
}

func (p *Page) followDialogs() {
	handle(p, p.Session, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		from := p.tab.window.browser.addressOf(e.URL).String()
		p.ask(Prompt{Kind: string(e.Type), From: from, Message: clip(e.Message), Default: clip(e.DefaultPrompt)}, func(r Reply) {
			devtools.Send(p.Session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: r.Accept, PromptText: r.Text})
		})
	})
	handle(p, p.Session, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) { p.clearPrompts((*prompt).isDialog) })
}

func (p *Page) followChoosers(s *devtools.Session) {
	handle(p, s, page.FileChooserOpened, func(e page.EventFileChooserOpened) {
		if e.BackendNodeID == 0 { // showOpenFilePicker, which has no input to fill
			return
		}
		p.clearPrompts(func(q *prompt) bool { return q.Kind == ChooseFile })
		p.ask(Prompt{Kind: ChooseFile, From: p.tab.address.String(), Multiple: e.Mode == "selectMultiple"}, func(r Reply) {
			if r.Accept {
				devtools.Send(s, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: r.Files, BackendNodeID: e.BackendNodeID})
			}
		})
	})
	if p.process.headless { // a real window has a chooser of its own, for its user
		devtools.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	}
}

func (p *Page) followSignIns(s *devtools.Session) {
	handle(p, s, fetch.AuthRequired, func(e fetch.EventAuthRequired) {
		answer := func(r Reply) {
			response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
			if r.Accept {
				response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: r.Text, Password: r.Password}
			}
			devtools.Send(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response})
		}
		// As in any browser, a picture from another site does not get to ask for a password.
		foreign := e.AuthChallenge.Source != "Proxy" && !strings.HasPrefix(p.frames[0].URL, e.AuthChallenge.Origin+"/")
		if foreign && e.ResourceType != network.ResourceTypeDocument {
			answer(Reply{})
			return
		}
		p.ask(Prompt{Kind: SignIn, From: e.AuthChallenge.Origin, Message: clip(e.AuthChallenge.Realm)}, answer).url = e.Request.URL
	})
}

// CatchChoosers makes file choosers into prompts until release is called. That
// is always so in a browser without windows of its own.
func (p *Page) CatchChoosers() (release func()) {
	set := func(on bool) {
		for _, f := range p.Frames() {
			devtools.Send(f.Session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on || p.process.headless})
		}
	}
	set(true)
	return func() { set(false) }
}
