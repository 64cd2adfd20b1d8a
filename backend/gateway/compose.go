package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/picture"
	"hermes/backend/platform"
	"hermes/backend/session"
)

const fetchTime = 2 * time.Minute

var errTooLarge = errors.New("it is over the limit of 25 MiB")

// compose makes an arrival into what the model reads. The complaint is for the sender, about files that could not be used.
func (l *lane) compose(a *arrival) (in chat.Input, complaint string) {
	in = chat.Input{Text: a.Text, Arrival: a.id}
	var notes, complaints []string
	if !a.Direct {
		notes = append(notes, fmt.Sprintf("From %.60q, whose id is %s", a.From.Name, a.From.ID))
	}
	if a.Quoted != "" {
		notes = append(notes, fmt.Sprintf("In reply to %q", session.OneLine(a.Quoted, 500)))
	}
	for i, f := range a.Files {
		note, err := "", fmt.Errorf("a message can bring at most %d files", session.MaxImages)
		if i < session.MaxImages {
			note, err = l.attach(&in, f)
		}
		if err != nil {
			name := session.OneLine(cmp.Or(f.Name, "A file"), 80)
			complaints = append(complaints, fmt.Sprintf("%s could not be used: %v.", name, err))
			note = cmp.Or(note, fmt.Sprintf("The file %q did not arrive", name)) + ". The sender has been told why: " + l.Mask(err.Error())
		}
		notes = append(notes, note)
	}
	if notes != nil {
		in.Text = strings.TrimSpace(in.Text + "\n\n[" + strings.Join(notes, "]\n[") + "]")
	}
	return in, strings.Join(complaints, "\n")
}

// attach saves a file, and adds to the input what a model can take of it.
func (l *lane) attach(in *chat.Input, f platform.File) (note string, err error) {
	ctx, cancel := context.WithTimeout(l.ctx, fetchTime)
	defer cancel()
	l.showTyping()
	data, err := l.fetch(ctx, f)
	if err != nil {
		return "", err
	}
	path, err := l.Attach(f.Name, data)
	if err != nil {
		return "", err
	}
	if f.Voice {
		said, err := l.Speech().HearNote(ctx, data)
		if err != nil {
			return fmt.Sprintf("A voice note is saved as %q, but was not transcribed", path), err
		}
		in.Text, in.Spoken = strings.TrimSpace(in.Text+"\n"+said), true
		return "Transcribed from a voice note", nil
	}
	if fitted, err := picture.Fit(data, image.Rectangle{}); err == nil {
		in.Images = append(in.Images, fitted.Image)
	}
	return fmt.Sprintf("An attachment is saved as %q", path), nil
}

func (l *lane) fetch(ctx context.Context, f platform.File) ([]byte, error) {
	if f.Size > engine.MaxAttachment {
		return nil, errTooLarge
	}
	body, err := l.line().Adapter.Fetch(ctx, f)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, engine.MaxAttachment+1))
	if len(data) > engine.MaxAttachment {
		return nil, errTooLarge
	}
	return data, err
}
