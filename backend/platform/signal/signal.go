// Package signal speaks JSON-RPC to signal-cli's HTTP daemon, and listens to its stream of events.
package signal

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

// groupMark starts the id of a chat that is a group.
const groupMark = "group:"

// Kind describes Signal.
func Kind() platform.Kind {
	return platform.Kind{
		Name: "signal", Title: "Signal", New: open,
		Guide: []string{
			"Install signal-cli. Register a number of its own with it, or link it to yours with: signal-cli link -n Hermes",
			"Keep this running: signal-cli -a NUMBER -o json daemon --http 127.0.0.1:8080 --receive-mode on-connection >> FILE",
			"Give that file's path here. Without it, signal-cli 0.14.8 and older lose what arrives just after Hermes has stopped.",
			"If it is linked to your own number, talk to Hermes in Note to Self.",
		},
		UserHint: "A phone number with its country code, such as +15551234567, or an account's UUID.",
		Fields: []platform.Field{
			{Key: "http_url", Label: "The daemon's address, such as http://127.0.0.1:8080"},
			{Key: "account", Label: "The account's phone number"},
			{Key: "output_file", Label: "The file that the daemon prints to", Optional: true},
		},
	}
}

type bot struct {
	api     *wire.Client
	account string
	// groups are those that are heard, or "*".
	groups []string
	// output is the file that the daemon prints to, if there is one.
	output string
}

func open(settings config.Platform) (platform.Adapter, error) {
	api, err := wire.New("signal-cli", cmp.Or(settings.Get("base_url"), settings.Get("http_url")), "")
	if err != nil {
		return nil, err
	}
	// YAML reads +1555… as a number, and drops the plus.
	digits := strings.NewReplacer("+", "", " ", "", "-", "", "(", "", ")", "").Replace(settings.Get("account"))
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return nil, errors.New("SIGNAL_ACCOUNT must be a phone number with its country code, such as +15551234567")
	}
	output := settings.Get("output_file")
	if output != "" {
		if output = fsutil.Abs("", output); !filepath.IsAbs(output) {
			return nil, errors.New("SIGNAL_OUTPUT_FILE must be a whole path, such as ~/.local/share/signal-cli/received.jsonl")
		}
	}
	return &bot{api, "+" + digits, settings.List("group_allowed_users"), output}, nil
}

type fault struct {
	Code    int
	Message string
	Data    struct {
		Response struct {
			Results []struct {
				Type              string
				RetryAfterSeconds float64
			}
		}
	}
}

func (f *fault) refusal() error {
	const userError, untrusted, limited, badParameters = -1, -4, -5, -32602
	r := &wire.Refusal{Service: "signal-cli", Reason: f.Message, Status: http.StatusInternalServerError}
	r.Limit = platform.RateLimit{After: time.Minute, Global: true}
	switch {
	case f.Code == badParameters && strings.Contains(f.Message, "account"), strings.Contains(f.Message, "Authorization failed"):
		r.Status = http.StatusUnauthorized
	case f.Code == limited:
		r.Status = http.StatusTooManyRequests
	case f.Code == userError || f.Code == untrusted || f.Code == badParameters:
		r.Status = http.StatusBadRequest
	}
	// Whatever keeps a message from all its recipients has the code of a user's error.
	for _, result := range f.Data.Response.Results {
		if r.Reason = f.Message + " (" + result.Type + ")"; result.Type == "NETWORK_FAILURE" {
			r.Status = http.StatusBadGateway
		} else if result.Type == "RATE_LIMIT_FAILURE" {
			r.Status, r.Limit.After = http.StatusTooManyRequests, cmp.Or(wire.Seconds(result.RetryAfterSeconds), r.Limit.After)
		}
	}
	return r
}

func (b *bot) call(ctx context.Context, method string, params wire.Object, result any) error {
	params["account"] = b.account
	reply := struct {
		Result any
		Error  *fault
	}{Result: result}
	err := b.api.Call(ctx, http.MethodPost, "/api/v1/rpc", wire.Object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, &reply)
	if err == nil && reply.Error != nil {
		return reply.Error.refusal()
	}
	return err
}

func to(chat string) wire.Object {
	if id, ok := strings.CutPrefix(chat, groupMark); ok {
		return wire.Object{"groupId": id}
	}
	return wire.Object{"recipient": []string{chat}}
}

// Traits has no edits, since Signal allows a message only ten.
func (b *bot) Traits() platform.Traits {
	return platform.Traits{Pace: 500 * time.Millisecond, MaxFile: 100 << 20}
}

func (b *bot) Edit(context.Context, string, platform.Outgoing) error { return platform.ErrRejected }

func (b *bot) Typing(ctx context.Context, at platform.Place) error {
	return b.call(ctx, "sendTyping", to(at.Chat), nil)
}

func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	var attachment struct{ Data []byte }
	if err := b.call(ctx, "getAttachment", wire.Object{"id": f.Ref}, &attachment); err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(attachment.Data)), nil
}

func (b *bot) Channels(ctx context.Context) (named []platform.Channel, err error) {
	var groups []struct {
		ID, Name string
		IsMember bool
	}
	err = b.call(ctx, "listGroups", wire.Object{}, &groups)
	for _, g := range groups {
		if g.IsMember {
			named = append(named, platform.Channel{ID: groupMark + g.ID, Name: g.Name})
		}
	}
	return named, err
}
