package post

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"hermes/backend/platform"
	"hermes/backend/store"
)

// Letter is something to say in one place, however many messages that takes.
type Letter struct {
	Place   platform.Place    `json:"place"`
	Text    string            `json:"text,omitempty"`
	Subject string            `json:"subject,omitempty"`
	ReplyTo string            `json:"replyTo,omitempty"`
	Buttons []platform.Button `json:"buttons,omitempty"`
	// Files are paths, which are read when their turn comes.
	Files []string `json:"files,omitempty"`
	// Draft names a draft whose message, if it was shown, becomes the first of this letter.
	Draft string `json:"draft,omitempty"`
	// Keep makes the last message of its text the draft of that name, for a later letter to replace where the service has edits.
	Keep string `json:"keep,omitempty"`
	Key  string `json:"key"`
}

// Compose returns a letter with the files that a text names by MEDIA:.
func Compose(to platform.Place, text string) Letter {
	l := Letter{Place: to}
	l.Text, l.Files = TakeMedia(text)
	return l
}

func newKey() string { return rand.Text()[:20] }

// Row returns the letter as the outbox keeps it.
func (l Letter) Row() store.Letter {
	l.Key = newKey()
	body, _ := json.Marshal(l) // it holds only text
	return store.Letter{Platform: l.Place.Platform, Chat: l.Place.Chat, Body: string(body)}
}

// part is one message of a letter. Its file has not been read yet.
type part struct {
	platform.Outgoing
	path string
}

// parts gives the same each time, so that a letter can go on from where it stopped.
func (l Letter) parts(a platform.Adapter) (parts []part) {
	add := func(p part) {
		p.Place, p.Subject, p.ReplyTo, p.Key = l.Place, l.Subject, l.ReplyTo, l.Key+strconv.Itoa(len(parts))
		parts = append(parts, p)
	}
	for _, text := range Split(l.Text, a.Fits) {
		add(part{Outgoing: platform.Outgoing{Text: text}})
	}
	if len(parts) > 0 && a.Traits().Buttons {
		parts[len(parts)-1].Buttons = l.Buttons
	}
	for _, path := range l.Files {
		add(part{path: path})
	}
	return parts
}

// Send delivers a letter at once and without the outbox, and returns the id of its
// last message. It sends nothing if a file cannot be, and waits only for rate limits.
func Send(ctx context.Context, a platform.Adapter, l Letter, files Files) (id string, err error) {
	l.Key = newKey()
	parts := l.parts(a)
	for i, p := range parts {
		if p.path != "" {
			if parts[i].File, err = files.Read(p.path, a.Traits().MaxFile); err != nil {
				return "", err
			}
		}
	}
	for i, p := range parts {
		if i > 0 {
			sleep(ctx, a.Traits().Pace)
		}
		if id, err = sendPatiently(ctx, a, p.Outgoing); err != nil && i > 0 {
			return "", fmt.Errorf("%d of %d messages were sent, and then: %w", i, len(parts), err)
		} else if err != nil {
			return "", err
		}
	}
	return id, nil
}

func sendPatiently(ctx context.Context, a platform.Adapter, m platform.Outgoing) (string, error) {
	for tries := 1; ; tries++ {
		bounded, cancel := context.WithTimeout(ctx, attemptTime)
		id, err := a.Send(bounded, m)
		cancel()
		limit, limited := errors.AsType[*platform.RateLimit](err)
		if !limited || tries == 5 || limit.After > 2*time.Minute || !sleep(ctx, limit.After) {
			return id, err
		}
	}
}

// sleep reports whether ctx has lasted.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
