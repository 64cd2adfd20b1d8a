// Package drive is the agent's side of the browser: it names a page's controls,
// acts on them with real input, and reports what each action did.
//
// Every action has the same course. It looks at the page, acts, watches until
// the page has settled, looks again, and reports the difference. The scripts
// say what is on the page and whether it is busy. What the model has been told,
// and which ref means which control, is kept here.
package drive

import (
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

//go:embed script
var scripts embed.FS

// ownWorld starts the names of the scripts that run in the page's own world, to see what no other can.
// They hold nothing that the page does not have, and only advise: on how long to wait, and on what to list.
const ownWorld = "script/page-"

// Driver remembers what the model knows of each page. The zero value is ready for use.
type Driver struct {
	mu    sync.Mutex
	pages map[*browser.Page]*memory
	// passwords has those of each window, by a weak pointer to it.
	passwords sync.Map
}

// memory is kept for as long as its page lives.
type memory struct {
	passwords *passwords
	// landed is called when a press reaches the element that it was aimed at.
	landed atomic.Pointer[context.CancelFunc]

	// The rest is used only by the action in progress.

	// book belongs to the page's current document.
	book *book
	// logged is the last console entry that has been reported.
	logged int
	// pointer is where the agent left it.
	pointer point
}

// bundles returns the scripts of the isolated world and those of the page's own, each as one text.
var bundles = sync.OnceValues(func() (string, string) {
	var isolated, own [][]byte
	names, _ := fs.Glob(scripts, "script/*.js") // neither call can fail on embedded files
	for _, name := range names {
		text, _ := scripts.ReadFile(name)
		if strings.HasPrefix(name, ownWorld) {
			own = append(own, text)
		} else {
			isolated = append(isolated, text)
		}
	}
	return string(slices.Concat(isolated...)), string(slices.Concat(own...))
})

// Extension is what every page needs in order to be driven.
func (d *Driver) Extension() browser.Extension {
	isolated, own := bundles()
	return browser.Extension{
		Script: isolated,
		Attach: func(p *browser.Page, s *devtools.Session) {
			devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: own})
			d.memoryOf(p).listen(s)
		},
	}
}

// listen takes what tellDriver in dom.js sends.
func (m *memory) listen(s *devtools.Session) {
	const binding = "toDriver"
	devtools.On(s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		var news struct {
			Pressed  bool
			Password *struct{ Was, Is string }
		}
		if e.Name != binding || json.Unmarshal([]byte(e.Payload), &news) != nil {
			return
		}
		if news.Password != nil {
			m.passwords.note(news.Password.Was, news.Password.Is)
		}
		if landed := m.landed.Load(); news.Pressed && landed != nil {
			(*landed)()
		}
	})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: binding, ExecutionContextName: browser.World})
}

func (d *Driver) memoryOf(p *browser.Page) *memory {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pages == nil {
		d.pages = map[*browser.Page]*memory{}
	}
	if d.pages[p] == nil {
		d.pages[p] = &memory{passwords: d.passwordsOf(p.Tab().Window())}
		context.AfterFunc(p.Context(), func() {
			d.mu.Lock()
			defer d.mu.Unlock()
			delete(d.pages, p)
		})
	}
	return d.pages[p]
}

// The dialog policies that answer for the model. Under any other, a dialog waits for Pilot.Answer.
const (
	AutoAccept  = "auto_accept"
	AutoDismiss = "auto_dismiss"
)

// Pilot acts on the active tab of a window, one action at a time.
type Pilot struct {
	Driver *Driver
	Window *browser.Window
	// Timeout bounds a whole action.
	Timeout      time.Duration
	DialogPolicy string
	// Outline makes a report describe a new page as text, in place of a list of elements.
	Outline bool
	// Waiting is called if the user has the page. It may be nil.
	Waiting func()
}

// patience is how long any one thing is waited for: an answer from the page, or the end of its reaction.
func (p Pilot) patience() time.Duration { return p.Timeout / 6 }
