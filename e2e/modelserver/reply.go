package modelserver

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

// A reply is a step on its way to one request.
type reply struct {
	Step
	request Request
	serial  int
	gate    <-chan struct{}
}

// An event is one server-sent event.
type event struct {
	name string
	data any
	// word is set on a piece of text or reasoning. A stream is slowed before
	// each, and is held, dropped or failed after the last.
	word bool
}

func (e event) writeTo(w io.Writer) {
	if e.name != "" {
		fmt.Fprintf(w, "event: %s\n", e.name)
	}
	data, ok := e.data.(string)
	if !ok {
		data = encode(e.data)
	}
	fmt.Fprintf(w, "data: %s\n\n", data)
}

// named makes an event of the formats that repeat its name as its type.
func named(name string, data object) event {
	data["type"] = name
	return event{name: name, data: data}
}

func (e event) asWord() event {
	e.word = true
	return e
}

func (r reply) send(ctx context.Context, w http.ResponseWriter, f format) {
	for name, value := range r.Header {
		w.Header().Set(name, value)
	}
	if r.request.stream && r.Status == 0 && r.Raw == "" {
		r.stream(ctx, w, f)
		return
	}
	if r.Hold && !wait(ctx, r.gate) {
		return
	}
	switch {
	case r.Drop:
		panic(http.ErrAbortHandler)
	case r.Raw != "":
		w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
		_, _ = io.WriteString(w, r.Raw)
	case r.Status != 0 || r.Error != "":
		status := cmp.Or(r.Status, http.StatusInternalServerError)
		writeJSON(w, status, f.failure(status, r.Code, cmp.Or(r.Error, http.StatusText(status))))
	default:
		writeJSON(w, http.StatusOK, f.whole(r))
	}
}

func (r reply) stream(ctx context.Context, w http.ResponseWriter, f format) {
	w.Header().Set("Content-Type", "text/event-stream")
	var pending bytes.Buffer
	flush := func() {
		_, _ = pending.WriteTo(w)
		_ = http.NewResponseController(w).Flush()
	}
	events := f.events(r)
	spoken := 1 // the events up to the last word, or else the opening one
	for i, e := range events {
		if e.word {
			spoken = i + 1
		}
	}
	for _, e := range events[:spoken] {
		if e.word && r.ChunkDelayMs > 0 {
			flush()
			if !wait(ctx, time.After(time.Duration(r.ChunkDelayMs)*time.Millisecond)) {
				return
			}
		}
		e.writeTo(&pending)
	}
	if r.Hold || r.Drop {
		flush()
	}
	if r.Hold && !wait(ctx, r.gate) {
		return
	}
	if r.Drop {
		panic(http.ErrAbortHandler)
	}
	rest := events[spoken:]
	if r.Error != "" {
		rest = []event{{name: "error", data: f.failure(http.StatusInternalServerError, r.Code, r.Error)}}
	}
	for _, e := range rest {
		e.writeTo(&pending)
	}
	if !r.Hold && r.ChunkDelayMs == 0 {
		w.Header().Set("Content-Length", fmt.Sprint(pending.Len())) // no chunk has to follow
	}
	flush()
}

// wait reports whether c fired before the client left.
func wait[T any](ctx context.Context, c <-chan T) bool {
	select {
	case <-c:
		return true
	case <-ctx.Done():
		return false
	}
}

// words splits text into the pieces that are streamed.
func words(text string) []string {
	return slices.DeleteFunc(strings.SplitAfter(text, " "), func(w string) bool { return w == "" })
}

// halves splits arguments, so that a client has to join them.
func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func (r reply) id(prefix string) string { return fmt.Sprintf("%s_%d", prefix, r.serial) }

func (r reply) callID(i int) string {
	return cmp.Or(r.Calls[i].ID, fmt.Sprintf("%s_%d", r.id("call"), i))
}

func (r reply) usage() Usage {
	if r.Usage != nil {
		return *r.Usage
	}
	output := len(r.Text) + len(r.Reasoning)
	for _, c := range r.Calls {
		output += len(c.arguments())
	}
	return Usage{Input: len(r.request.Body)/4 + 1, Output: output/4 + 1}
}

// sign binds reasoning to the model that wrote it.
func sign(model, reasoning string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(model+"\x00"+reasoning)))
}
