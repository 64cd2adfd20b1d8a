package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"hermes/backend/browser/chrome"
	"hermes/backend/browser/devtools"
)

// process is one run of the browser, or one connection to the user's own.
type process struct {
	*devtools.Conn
	version, userAgent string
	// headless is false if pages have real windows, whose size and visibility are not ours to set.
	headless  bool
	throwaway bool
	idleAfter time.Duration
	started   time.Time
	cleanups  []func()
	// listed is set once the browser has named the pages that it already had. It is under the Browser's lock.
	listed bool
}

func (p *process) close() {
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
}

func (b *Browser) launch(ctx context.Context) (*process, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("it gave no answer in a minute"))
	defer cancel()
	defer context.AfterFunc(b.life, cancel)()
	p := &process{started: time.Now()}
	connect := b.startOwn
	if b.options.Remote != "" {
		connect = b.dial
	}
	err := connect(ctx, p)
	if err == nil {
		err = b.prepare(ctx, p)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (b *Browser) dial(ctx context.Context, p *process) (err error) {
	if p.Conn, err = devtools.Dial(ctx, b.options.Remote); err != nil {
		return fmt.Errorf("cannot connect to the browser: %w", err)
	}
	p.cleanups = append(p.cleanups, func() {
		// An answer shows that the browser has had the orders to close our tabs.
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = devtools.Do(ctx, p.Root, protocol.GetVersion, cdp.Empty{})
		p.Close()
	})
	return nil
}

func (b *Browser) startOwn(ctx context.Context, p *process) error {
	settings := b.options.Settings()
	executable, err := chrome.Find(settings.Executable)
	if err != nil {
		return err
	}
	profile, err := b.claimProfile(p)
	if err != nil {
		return err
	}
	b.mu.Lock()
	args := []string{resolverRules(b.ports), fmt.Sprint("--force-device-scale-factor=", b.scale)}
	b.mu.Unlock()
	if b.options.Profile != "" { // a person signs in here, which sites refuse to a browser that calls itself a robot
		args = append(args, "--disable-blink-features=AutomationControlled")
	}
	own, err := chrome.Start(ctx, chrome.Options{
		Executable: executable, Profile: profile, Headed: settings.Headed, Args: append(args, settings.Args...), Env: settings.Env,
	})
	if err != nil {
		return err
	}
	p.Conn, p.headless, p.idleAfter = own.Conn, !settings.Headed, settings.Idle
	p.cleanups = append(p.cleanups, own.Close)
	return nil
}

func (b *Browser) prepare(ctx context.Context, p *process) error {
	version, err := devtools.Call(ctx, p.Root, protocol.GetVersion, cdp.Empty{})
	if err != nil {
		return err
	}
	p.version, p.userAgent = version.Product, strings.Replace(version.UserAgent, "HeadlessChrome", "Chrome", 1)
	devtools.On(p.Root, target.AttachedToTarget, func(e target.EventAttachedToTarget) { b.pageAppeared(p, e) })
	devtools.On(p.Root, target.DetachedFromTarget, b.pageClosed)
	context.AfterFunc(p.Root.Context(), func() { b.processEnded(p) })
	if b.options.Remote == "" {
		b.guardDocuments(p)
		b.receiveDownloads(p)
		b.cookies.restore(ctx, p.Root)
	}
	// New pages wait for us, so that a pop-up is set up before its first script or request.
	err = devtools.Do(ctx, p.Root, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	p.listed = true
	return err
}

// pageClosed removes the tab of a page that closed itself.
func (b *Browser) pageClosed(e target.EventDetachedFromTarget) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, page := range b.pages() {
		if page.sessionID == e.SessionID {
			page.tab.remove()
		}
	}
}

func (b *Browser) processEnded(p *process) {
	b.mu.Lock()
	defer b.mu.Unlock()
	problem := ""
	if time.Since(p.started) < 5*time.Second { // starting it again unasked could go on for ever
		problem = "The browser crashed."
	}
	for _, page := range b.pages() {
		if page.process == p {
			page.drop(problem)
		}
	}
	if b.process == p {
		for _, w := range b.windows {
			w.abandonDownloads()
		}
		b.watchIdle()
	}
}
