package bridge

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
	"hermes/backend/preview"
	"hermes/backend/session"
)

// Preview works a chat's tabs. Their state, pictures and input use the socket.
type Preview struct{ service }

func (p *Preview) window(chat string) *browser.Window { return p.engine.Browsers.Own(chat) }

func (p *Preview) withTab(chat string, id int, do func(*browser.Tab) error) error {
	tabs := p.window(chat).Tabs()
	i := slices.IndexFunc(tabs, func(t *browser.Tab) bool { return t.ID == id })
	if i < 0 {
		return errors.New("that tab is closed")
	}
	return preview.Unshown(tabs[i], do(tabs[i]))
}

// takeTab is withTab for what would disturb the agent. It takes over, as a click in the page does.
func (p *Preview) takeTab(chat string, id int, do func(*browser.Tab) error) error {
	p.window(chat).TakeOver()
	return p.withTab(chat, id, do)
}

// inPage makes a function on a page into one on its tab, which does nothing while the tab is asleep.
func inPage(do func(*browser.Page) error) func(*browser.Tab) error {
	return func(t *browser.Tab) error {
		if current := t.Current(); current != nil {
			return do(current)
		}
		return nil
	}
}

// Open sends the active tab, or a new one if there is none, to a web address or a file.
func (p *Preview) Open(chat, address string) error {
	return p.with(chat, func(s *session.Session) error {
		w := p.window(chat)
		return preview.Open(p.ctx, w, w.Active(), s.State().Chat.Dir, address)
	})
}

// Show opens a web address or a file in a tab of its own.
func (p *Preview) Show(chat, address string) error {
	return p.with(chat, func(s *session.Session) error {
		return preview.Open(p.ctx, p.window(chat), nil, s.State().Chat.Dir, address)
	})
}

// NewTab adds a blank tab.
func (p *Preview) NewTab(chat string) error {
	p.window(chat).TakeOver()
	_, err := p.window(chat).NewTab()
	return err
}

// Select makes a tab the active one.
func (p *Preview) Select(chat string, tab int) error {
	return p.takeTab(chat, tab, func(t *browser.Tab) error { t.Select(); return nil })
}

// Close closes a tab.
func (p *Preview) Close(chat string, tab int) error {
	return p.withTab(chat, tab, func(t *browser.Tab) error { t.Close(); return nil })
}

// Step goes back (-1) or forward (1).
func (p *Preview) Step(chat string, tab, by int) error {
	return p.takeTab(chat, tab, inPage(func(in *browser.Page) error { return in.Step(p.ctx, by) }))
}

// Reload loads a tab again, also after a crash.
func (p *Preview) Reload(chat string, tab int) error {
	return p.takeTab(chat, tab, func(t *browser.Tab) error { return t.Reload(p.ctx) })
}

// StopLoading gives up on what a tab is loading.
func (p *Preview) StopLoading(chat string, tab int) error {
	return p.takeTab(chat, tab, inPage(func(in *browser.Page) error {
		devtools.Send(in.Session, page.StopLoading, cdp.Empty{})
		return nil
	}))
}

// Answer settles a page's dialog, sign-in or file chooser.
func (p *Preview) Answer(chat string, tab, prompt int, reply browser.Reply) error {
	return p.withTab(chat, tab, inPage(func(in *browser.Page) error { return in.Answer(prompt, reply) }))
}

// Console returns what a tab's pages have logged.
func (p *Preview) Console(chat string, tab int) (entries []browser.Entry, err error) {
	err = p.withTab(chat, tab, inPage(func(in *browser.Page) error { entries, _ = in.Log(0); return nil }))
	return entries, err
}

// Document reads the file of a tab that needs no browser or, given a name, an image that the file refers to.
func (p *Preview) Document(chat string, tab int, name string) (d preview.Document, err error) {
	err = p.withTab(chat, tab, func(t *browser.Tab) (err error) {
		switch info := t.Info(); {
		case info.Kind.InBrowser():
			err = errors.New("that tab shows a page")
		case name == "":
			d, err = preview.ReadDocument(info.URL)
		default:
			d, err = preview.ReadIllustration(info.URL, name)
		}
		return err
	})
	return d, err
}

// SaveDownload moves a download to the user's Downloads folder, and returns its path.
func (p *Preview) SaveDownload(chat, id string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return preview.SaveDownload(p.window(chat), id, filepath.Join(home, "Downloads"))
}

// DiscardDownload deletes a download.
func (p *Preview) DiscardDownload(chat, id string) { preview.DiscardDownload(p.window(chat), id) }

// TakeOver makes the agent's page actions wait.
func (p *Preview) TakeOver(chat string) { p.window(chat).TakeOver() }

// HandBack lets them go on.
func (p *Preview) HandBack(chat string) { p.window(chat).HandBack() }
