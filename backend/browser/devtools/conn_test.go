package devtools

import (
	"errors"
	"io"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
)

func TestABrowserThatStopsReadingBlocksNoSender(t *testing.T) {
	from, replies := io.Pipe()
	_, to := io.Pipe()
	conn := Pipe(from, to)
	for range 1000 {
		Send(conn.Root, browser.GetVersion, cdp.Empty{})
	}
	go replies.Close()
	if err := Do(t.Context(), conn.Root, browser.GetVersion, cdp.Empty{}); !errors.Is(err, ErrClosed) {
		t.Errorf("a call to a browser that ended gave %v", err)
	}
}

func TestParseEndpoint(t *testing.T) {
	for text, want := range map[string]struct {
		shown string
		local bool
	}{
		"9333":                                  {"http://127.0.0.1:9333", true},
		"localhost:9333":                        {"http://localhost:9333", true},
		"ws://[::1]:9333/devtools/browser/id":   {"ws://[::1]:9333", true},
		"wss://me:pass@host.example/a?token=b":  {"wss://host.example", false},
		"http://localhost@host.example:9333/#c": {"http://host.example:9333", false},
	} {
		if e, err := ParseEndpoint(text); err != nil || e.String() != want.shown || e.Local() != want.local {
			t.Errorf("%q gave %s (local: %v), %v", text, e, e.Local(), err)
		}
	}
	for _, text := range []string{"", "ftp://host.example", "http://", "http://a b"} {
		if _, err := ParseEndpoint(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
