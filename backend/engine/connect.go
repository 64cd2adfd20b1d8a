package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
	"hermes/backend/command"
)

const (
	usualDebugger = "http://127.0.0.1:9222"
	ownBrowser    = "The browser tools use Hermes's own browser."
)

func (b *Browsers) command() command.Command {
	const args = "[connect [address]|disconnect|status]"
	return command.Command{
		Name: "browser", Args: args, Summary: "Have the browser tools use a browser of yours",
		Run: func(ctx context.Context, c command.Call) (r command.Result, err error) {
			verb, address, _ := strings.Cut(strings.Join(strings.Fields(c.Args), " "), " ")
			switch verb = strings.ToLower(verb); {
			case verb == "connect" && !strings.Contains(address, " "):
				r.Text, err = b.connect(ctx, c.Session.ID(), cmp.Or(address, c.Settings.LastGood().Browser.CDPURL, usualDebugger))
			case verb == "disconnect" && address == "":
				if r.Text = "No browser was connected. " + ownBrowser; b.use(nil) != nil {
					r.Text = "Disconnected, and closed the tabs that Hermes opened. " + ownBrowser
				}
			case verb == "" || verb == "status" && address == "":
				r.Text = b.status(ctx)
			default:
				err = errors.New("usage: /browser " + args)
			}
			return r, err
		},
	}
}

// connect changes nothing unless it succeeds.
func (b *Browsers) connect(ctx context.Context, chat, address string) (string, error) {
	endpoint, err := devtools.ParseEndpoint(address)
	if err != nil {
		return "", err
	}
	b.mu.Lock()
	c := b.remote(address)
	b.mu.Unlock()
	if err = reach(ctx, c); err == nil {
		b.use(c)
		return fmt.Sprintf("Connected to %s at %s. The agent works in tabs of its own there, signed in wherever you are.", c.Version(), endpoint), nil
	}
	c.Close()
	if err = fmt.Errorf("%s: %w", endpoint, err); !endpoint.Local() || ctx.Err() != nil {
		return "", err
	}
	if failed := b.openVisible(ctx, chat); failed != nil {
		return "", fmt.Errorf("%w. Nor could one be opened: %w", err, failed)
	}
	return fmt.Sprintf("No browser answered at %s, so Hermes opened one, with a profile of its own. The browser tools now use it.", endpoint), nil
}

func reach(ctx context.Context, c *chatWindows) error {
	// Chrome may first ask its user to allow the connection.
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New("no answer in 30 seconds"))
	defer cancel()
	_, err := c.Start(ctx)
	return err
}

// openVisible starts a browser with windows. It is on a pipe, so no other program can drive it.
func (b *Browsers) openVisible(ctx context.Context, chat string) error {
	const name = "the visible browser that Hermes opened"
	options := b.engine.browserOptions()
	options.Settings = func() browser.Settings {
		settings := b.engine.browserSettings()
		settings.Headed, settings.Idle = true, 0 // its user may be busy in it
		return settings
	}
	if b.engine.options.Surface.Pane {
		options.Profile = b.engine.Home.Path("browser", "visible")
	}
	b.mu.Lock()
	c := b.connection()
	fresh := c == nil || c.name != name
	if fresh {
		c = b.guarded(name, options)
	}
	w := c.of(chat)
	b.mu.Unlock()

	var err error
	tab := w.Active()
	if tab == nil {
		tab, err = w.NewTab()
	}
	if err == nil {
		_, err = tab.Page(ctx) // without a page it has no window
	}
	if fresh && err == nil {
		b.use(c)
	} else if fresh {
		c.Close()
	}
	return err
}

func (b *Browsers) status(ctx context.Context) string {
	b.mu.Lock()
	c := b.connection()
	b.mu.Unlock()
	if c == nil {
		return ownBrowser + " /browser connect attaches them to yours."
	}
	if err := reach(ctx, c); err != nil {
		return fmt.Sprintf("The browser tools are set to use %s, but %v. /browser disconnect returns them to Hermes's own.", c.name, err)
	}
	return fmt.Sprintf("The browser tools use %s (%s).", c.name, c.Version())
}

// connection returns the connected browser, or nil. The caller has the lock.
func (b *Browsers) connection() *chatWindows {
	if address := b.engine.Settings.LastGood().Browser.CDPURL; address != b.configured {
		if b.configured = address; address == "" {
			b.replace(nil)
		} else {
			b.replace(b.remote(address))
		}
	}
	return b.connected
}

// remote does not connect yet. The caller has the lock.
func (b *Browsers) remote(address string) *chatWindows {
	name := "browser.cdp_url"
	if endpoint, err := devtools.ParseEndpoint(address); err == nil {
		name = "the browser at " + endpoint.String()
	}
	b.engine.secrets.Add(endpointSecrets(address)...)
	options := b.engine.browserOptions()
	options.Remote = address
	return b.guarded(name, options)
}

// guarded returns a browser that is kept from Hermes's ports. The caller has the lock.
func (b *Browsers) guarded(name string, options browser.Options) *chatWindows {
	c := newChatWindows(name, options)
	for _, port := range b.ports {
		c.Forbid(port)
	}
	return c
}

// use has the tools use a browser, or with nil Hermes's own, and returns the one that it disconnected.
func (b *Browsers) use(c *chatWindows) (old *chatWindows) {
	b.mu.Lock()
	defer b.mu.Unlock()
	old = b.connection()
	b.replace(c)
	return old
}

func (b *Browsers) replace(c *chatWindows) {
	if b.connected != nil {
		b.closing.Go(b.connected.Close)
	}
	b.connected = c
}
