package discord

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/bwmarrin/discordgo"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

// API acts as the bot.
type API struct{ *wire.Client }

// NewAPI does no I/O.
func NewAPI(settings config.Platform) (*API, error) {
	client, err := wire.New("Discord", cmp.Or(settings.Get("base_url"), discordgo.EndpointAPI), strings.TrimPrefix(settings.Get("bot_token"), "Bot "))
	if err != nil {
		return nil, err
	}
	client.Explain = func(body []byte, r *wire.Refusal) {
		var reply struct {
			Message    string
			Errors     json.RawMessage
			RetryAfter float64 `json:"retry_after"`
			Global     bool
		}
		_ = json.Unmarshal(body, &reply)
		r.Reason = strings.TrimSpace(reply.Message + " " + string(reply.Errors))
		r.Limit = platform.RateLimit{After: cmp.Or(wire.Seconds(reply.RetryAfter), r.Limit.After), Global: reply.Global}
	}
	return &API{client}, nil
}

// Session is for one call, whose error goes through Sort. One that has made a call would sleep through a rate limit that it foresees.
func (a *API) Session(ctx context.Context) *discordgo.Session {
	const silent = discordgo.LogError - 1
	s, _ := discordgo.New("Bot " + a.Secret) // it never fails
	s.LogLevel = silent
	s.Client = &http.Client{Transport: wire.Transport(func(r *http.Request) (*http.Response, error) { return a.exchange(r.Clone(ctx)) })}
	return s
}

// exchange goes to base_url, since the library's addresses are global variables.
func (a *API) exchange(r *http.Request) (reply *http.Response, err error) {
	if r.URL, err = url.Parse(a.URL + "/" + strings.TrimPrefix(r.URL.String(), discordgo.EndpointAPI)); err != nil {
		return nil, err
	}
	r.Host = ""
	if reply, err = a.Exchange(r); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(reply.Body)
	reply.Body = io.NopCloser(bytes.NewReader(withoutComponents(data)))
	return reply, err
}

// withoutComponents renames a key that we never read, since the library refuses a whole message for a component newer than itself.
func withoutComponents(data []byte) []byte {
	return bytes.ReplaceAll(data, []byte(`"components":`), []byte(`"unread":`))
}
