package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/provider/wire"
)

// Options configure a Client. All are optional.
type Options struct {
	// CacheDir is where lists of models are saved.
	CacheDir string
	Log      *slog.Logger
	// OnSecret is told each key that a key_cmd prints, before it is used.
	OnSecret func(string)
}

// Client calls models. It is safe for concurrent use.
type Client struct {
	http     *http.Client
	log      *slog.Logger
	onSecret func(string)
	// backoff is the first wait before a retry. Each further one is twice as long.
	backoff time.Duration

	catalog  catalog
	keys     table[mintedKey] // by command
	lessons  table[lesson]    // by origin
	refusals table[refused]   // by origin and CacheKey
}

// NewClient returns a Client. It does no I/O.
func NewClient(o Options) *Client {
	log := cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	return &Client{
		http: newHTTPClient(), log: log, onSecret: o.OnSecret, backoff: time.Second,
		catalog: catalog{dir: o.CacheDir, log: log},
	}
}

// Close drops the connections that are being kept for reuse.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Request asks a model for its next message.
type Request struct {
	System string
	// Messages is the history as it is stored. A repaired copy is sent.
	Messages []chat.Message
	Tools    []chat.ToolSchema
	// Effort is one of config.Efforts, or empty for the model's default. A model
	// gets the nearest level that it has.
	Effort string
	// MaxTokens limits the reply. Zero leaves that to the config and the model.
	MaxTokens int
	// CacheKey is the same for all requests of a conversation.
	CacheKey string
	// Encoder, if the steps of a turn share one, spares each the work on messages that were sent before.
	Encoder *Encoder
}

// An Encoder may serve any requests, one at a time. The zero value is ready.
type Encoder = wire.Encoder

// Listener follows a request's progress, on the goroutine that called
// Complete. Any of its functions may be nil.
type Listener struct {
	Delta func(chat.Draft)
	// Discard says that what has streamed is void, as the request is made again.
	Discard func()
	// Wait announces a retry or a switch to a fallback, and gets nil when it is over.
	Wait func(*chat.Wait)
	// Wasted gets the cost of each try that the model worked on in vain, which a vendor bills all the same.
	Wasted func(Route, chat.Usage)
}

// Reply is a model's complete message.
type Reply struct {
	// Message has text or calls, unless it is Truncated.
	Message chat.Message
	Usage   chat.Usage
	// Route is the one that answered.
	Route Route
	// Truncated is set if the reply ran into the output limit.
	Truncated bool
}

// Complete sends req along the first route, and along each next one if that
// fails for good. It returns ctx.Err() as soon as ctx ends, and otherwise fails
// with an *Error: an Overflow at once, or else the first route's.
func (c *Client) Complete(ctx context.Context, routes []Route, req Request, on Listener) (Reply, error) {
	if len(routes) == 0 {
		return Reply{}, ErrNotConfigured
	}
	p := &progress{Listener: on}
	defer p.resume()
	var first *Error
	for i, r := range routes {
		reply, err := c.completeOn(ctx, r, req, p)
		if err == nil {
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		e, ok := errors.AsType[*Error](err)
		if !ok || e.Kind == Overflow {
			p.discard() // the caller may shorten the request and ask again
			return Reply{}, err
		}
		c.log.Warn("model request failed", "route", r.String(), "kind", e.Kind, "error", e)
		if first == nil {
			first = e
		} else {
			first.Message += fmt.Sprintf("; the fallback %s failed too: %s", r.Model, e.Message)
		}
		if i+1 < len(routes) {
			p.pause(chat.Wait{Reason: fmt.Sprintf("%v. Switching to %s.", e, routes[i+1].Model)})
		}
	}
	return Reply{}, first
}

// Check makes one tiny request, to learn whether the route works.
func (c *Client) Check(ctx context.Context, r Route) error {
	const patience = 3 * time.Minute // a person is waiting, but a local model may have to load
	r.Retries, r.stall = 0, min(r.stall, patience)
	req := Request{Messages: []chat.Message{{Role: chat.User, Text: "Reply with the word OK."}}, MaxTokens: 16}
	_, err := c.Complete(ctx, []Route{r}, req, Listener{})
	if e, ok := errors.AsType[*Error](err); ok && e.Kind == Empty && e.finished {
		return nil // a reasoning model may spend so small an allowance on thought
	}
	return err
}

// maxAdaptations bounds how often one request is reshaped to suit a server.
const maxAdaptations = 8

// completeOn tries one route until it answers or there is nothing left to try.
func (c *Client) completeOn(ctx context.Context, r Route, req Request, p *progress) (Reply, error) {
	if r.format == nil {
		return Reply{}, ErrNotConfigured
	}
	plan := c.plan(r, req, c.Info(r))
	body, err := plan.encoder.Encode(r.format, plan.Request)
	if err != nil {
		return Reply{}, fmt.Errorf("encoding the request: %w", err)
	}
	var retries, adaptations int
	for {
		p.discard()
		result, err := c.attempt(ctx, r, plan.Request, body, p.delta)
		if result.Finished {
			err = cmp.Or(c.askOllama(ctx, r, req, result), err)
		}
		if err == nil {
			if adaptations > 0 { // only a success shows that the changes were right
				c.remember(plan)
			}
			// The list of prices may have arrived while the model was answering.
			return Reply{result.Message, account(r, c.Info(r), req, result), r, result.Truncated}, nil
		}
		if p.Wasted != nil && (p.streamed || result.Finished || result.Refused || result.Usage.Total() > 0) {
			result.Usage.Output = cmp.Or(result.Usage.Output, p.size/perToken)
			p.Wasted(r, account(r, c.Info(r), req, result))
		}
		e, ok := errors.AsType[*Error](err)
		if !ok || ctx.Err() != nil {
			return Reply{}, err
		}
		if e.Window > 0 {
			c.catalog.learnWindow(r, e.Window)
		}
		if next := plan.adapt(r.format, body, e); next != nil && adaptations < maxAdaptations {
			c.log.Info("adapting the request to the server", "route", r.String(), "error", e)
			body, adaptations = next, adaptations+1
			continue
		}
		delay, ok := c.retryDelay(e, retries)
		if retries++; !ok || retries > r.Retries {
			return Reply{}, e
		}
		reason := fmt.Sprintf("%v. Retry %d of %d.", e, retries, r.Retries)
		if e.Kind == Empty && e.finished {
			reason = fmt.Sprintf("%v. Asking once more.", e)
		}
		p.pause(chat.Wait{Reason: reason, Until: time.Now().Add(delay).UnixMilli()})
		select {
		case <-time.After(delay):
			p.resume()
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		}
	}
}

// retryDelay says whether a failure may pass, and how long to give it.
func (c *Client) retryDelay(e *Error, retries int) (time.Duration, bool) {
	switch {
	case e.Kind == Empty && e.finished:
		return 0, retries == 0 // the model may simply have nothing to add
	case e.Kind != RateLimit && e.Kind != Unavailable && e.Kind != Empty:
		return 0, false
	case e.RetryAfter != nil:
		return *e.RetryAfter, *e.RetryAfter <= longestWait
	}
	delay := c.backoff << min(retries, 5)
	return delay + rand.N(delay/4+1), true // jitter keeps chats from retrying in step
}

// progress tells a Listener only what is news to it.
type progress struct {
	Listener
	streamed, waiting bool
	// size is how many bytes of this try have come.
	size int
}

func (p *progress) delta(d chat.Draft) {
	p.resume()
	p.size += len(d.Text) + len(d.Reasoning)
	if p.streamed = true; p.Delta != nil {
		p.Delta(d)
	}
}

func (p *progress) discard() {
	if p.streamed && p.Discard != nil {
		p.Discard()
	}
	p.streamed, p.size = false, 0
}

func (p *progress) pause(w chat.Wait) {
	p.discard()
	if p.waiting = true; p.Wait != nil {
		p.Wait(&w)
	}
}

func (p *progress) resume() {
	if p.waiting && p.Wait != nil {
		p.Wait(nil)
	}
	p.waiting = false
}

// A table is a map that is safe for concurrent use. The zero value is empty.
type table[V any] struct{ m sync.Map }

func (t *table[V]) get(key string) (V, bool) {
	stored, _ := t.m.Load(key)
	v, ok := stored.(V)
	return v, ok
}

func (t *table[V]) set(key string, v V) { t.m.Store(key, v) }
