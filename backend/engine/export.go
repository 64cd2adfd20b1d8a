package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/export"
	"hermes/backend/fsutil"
)

// Export returns a conversation as a file in the format "md" or "json". A file
// is for passing on, so even the secrets that the user typed are masked.
func (e *Engine) Export(state chat.State, format string) (name string, data []byte, err error) {
	if len(state.Messages) == 0 {
		return "", nil, errors.New("this chat has no messages yet")
	}
	e.secrets.Add(Secrets(e.Settings.LastGood())...)
	state.Chat.Title = e.secrets.Mask(state.Chat.Title)
	messages := slices.Clone(state.Messages)
	for i := range messages {
		m := &messages[i]
		m.Text, m.Reasoning, m.Replay, m.Calls = e.secrets.Mask(m.Text), e.secrets.Mask(m.Reasoning), nil, slices.Clone(m.Calls)
		for j := range m.Calls {
			m.Calls[j].Args = e.secrets.Mask(m.Calls[j].Args)
		}
	}
	return export.File(state.Chat, messages, format)
}

func (e *Engine) saveCommand() command.Command {
	return command.Command{
		Name: "save", Args: "[file.md|file.json]", Summary: "Write this chat to a new file",
		Run: func(_ context.Context, c command.Call) (command.Result, error) {
			state, typed := c.Session.State(), strings.Trim(c.Args, `"'`)
			name, data, err := e.Export(state, strings.ToLower(cmp.Or(filepath.Ext(typed), ".md")[1:]))
			if err != nil {
				return command.Result{}, err
			}
			path := fsutil.Abs(state.Chat.Dir, typed)
			if typed == "" {
				path = e.Home.Path("sessions", "saved", time.Now().Format("2006-01-02-150405-")+name)
			}
			return command.Result{Text: "Saved as " + path}, writeNew(path, data)
		},
	}
}

func writeNew(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is there already; give another name", path)
	} else if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
