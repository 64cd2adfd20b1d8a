// Package rest calls the JSON services that the user has set up for tools.
package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes/backend/fsutil"
)

const (
	maxReply = 64 << 20
	// maxPause is the longest that a busy service is waited for.
	maxPause = 10 * time.Second
	tries    = 3
)

// Service is where to call, and with what key.
type Service struct {
	Name string
	URL  string
	// Header holds the key, which KeyVar names for a person.
	Header http.Header
	KeyVar string
	// Timeout is for each request.
	Timeout time.Duration
}

// Bearer returns the usual header for a key, and none for no key.
func Bearer(key string) http.Header {
	if key == "" {
		return nil
	}
	return http.Header{"Authorization": {"Bearer " + key}}
}

// Error is a service's refusal.
type Error struct {
	Status int
	text   string
}

func (e *Error) Error() string { return e.text }

// StatusOf returns the HTTP status of a refusal, and 0 for any other error.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status
	}
	return 0
}

// Call sends body as JSON unless it is nil, and decodes the reply into result, which takes it as it is if it is a *string.
func (s Service) Call(ctx context.Context, method, path string, body, result any) (err error) {
	var sent []byte
	if body != nil {
		if sent, err = json.Marshal(body); err != nil {
			return err
		}
	}
	for try := 1; ; try++ {
		reply, data, err := s.send(ctx, method, path, sent) //nolint:bodyclose // send has
		if err != nil {
			return err
		}
		if reply.StatusCode < 300 {
			return s.decode(data, result)
		}
		// Only after this status is it sure that nothing was done, or paid for.
		seconds, err := strconv.Atoi(cmp.Or(reply.Header.Get("Retry-After"), "1"))
		pause := time.Duration(seconds) * time.Second
		if reply.StatusCode != http.StatusTooManyRequests || try == tries || err != nil || pause > maxPause {
			return s.refusal(reply, data)
		}
		if err := Pause(ctx, pause); err != nil {
			return err
		}
	}
}

// Pause waits, unless ctx ends first.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s Service) send(ctx context.Context, method, path string, body []byte) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("no answer in %v", s.Timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(s.URL, "/")+path, bytes.NewReader(body))
	if err != nil || request.URL.Host == "" {
		return nil, nil, fmt.Errorf("the address of %s must be a whole one that starts with http:// or https://", s.Name)
	}
	maps.Copy(request.Header, s.Header)
	request.Header.Set("Content-Type", "application/json")
	request.Close = true // calls are few and far between
	// A redirect could take the key to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	reply, err := client.Do(request)
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err
		}
		return nil, nil, fmt.Errorf("cannot reach %s: %w", s.Name, err)
	}
	defer reply.Body.Close()
	data, err := fsutil.ReadAll(reply.Body, maxReply)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the reply of %s: %w", s.Name, err)
	}
	return reply, data, nil
}

func (s Service) decode(data []byte, result any) error {
	if text, ok := result.(*string); ok {
		*text = string(data)
	} else if result != nil && json.Unmarshal(data, result) != nil {
		return fmt.Errorf("the reply of %s is not what its API gives; check its address", s.Name)
	}
	return nil
}

func (s Service) refusal(reply *http.Response, data []byte) error {
	text := fmt.Sprint(s.Name, " answered ", reply.StatusCode)
	var value any
	if json.Unmarshal(data, &value) != nil && !bytes.Contains(data, []byte("</")) {
		value = string(data)
	}
	if why := cmp.Or(reason(value), http.StatusText(reply.StatusCode)); why != "" {
		text += fmt.Sprintf(": %.300s", strings.Join(strings.Fields(why), " "))
	}
	if to := reply.Header.Get("Location"); to != "" {
		text += "; it has moved to " + to
	} else if reply.StatusCode == http.StatusUnauthorized && s.KeyVar != "" {
		text += "; check " + s.KeyVar
	}
	return &Error{reply.StatusCode, text}
}

// reason finds the sentence in an error's body, which every service nests in a way of its own.
func reason(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case []any:
		var all []string
		for _, item := range v {
			all = append(all, reason(item))
		}
		return strings.Join(slices.Compact(all), "; ")
	case map[string]any:
		return cmp.Or(reason(v["error"]), reason(v["message"]), reason(v["detail"]), reason(v["msg"]))
	}
	return ""
}
