package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"
	"mvdan.cc/sh/v3/shell"

	"hermes/backend/chat"
	"hermes/backend/clipboard"
	"hermes/backend/command"
	"hermes/backend/fsutil"
	"hermes/backend/session"
	"hermes/backend/voice"
)

// edit hands the draft to the user's editor. What comes back is not sent, so that it can be thought over.
func (m *model) edit() tea.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), map[bool]string{true: "notepad", false: "vi"}[runtime.GOOS == "windows"])
	words, err := shell.Fields(editor, nil)
	if _, missing := exec.LookPath(editor); missing == nil || err != nil || len(words) == 0 {
		words = []string{editor}
	}
	f, err := os.CreateTemp("", "hermes-*.md")
	if err != nil {
		m.complain(err)
		return nil
	}
	finish := func(err error) tea.Msg {
		defer os.Remove(f.Name())
		text, unread := fsutil.ReadText(f.Name())
		return act(func(m *model) tea.Cmd {
			if err := errors.Join(err, unread); err != nil {
				m.complain(fmt.Errorf("the draft is as it was, since %s failed: %w", words[0], err))
			} else {
				m.composer.setText(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))
			}
			return nil
		})
	}
	_, err = f.WriteString(m.composer.text())
	if err = errors.Join(err, f.Close()); err != nil {
		return func() tea.Msg { return finish(err) }
	}
	return tea.ExecProcess(exec.CommandContext(m.ctx, words[0], append(words[1:], f.Name())...), finish)
}

func (m *model) pasteImage() tea.Cmd {
	return m.do(job{run: func(ctx context.Context, _ *session.Session) (command.Result, error) {
		data, err := clipboard.Image(ctx)
		if err != nil {
			return command.Result{}, err
		}
		image, err := chat.NewImage(data)
		return command.Result{Compose: &chat.Input{Images: []chat.Image{image}}}, err
	}})
}

// copy asks the terminal too, which is the only way over SSH.
func (m *model) copy(text string) tea.Cmd {
	return tea.Batch(tea.SetClipboard(text), func() tea.Msg {
		if clipboard.SetText(text) == nil {
			return nil
		}
		return act(func(m *model) tea.Cmd {
			m.remark("That went by way of the terminal, which must allow it (OSC 52).")
			return nil
		})
	})
}

func (m *model) dictate() {
	if m.speech.Phase == voice.Recording {
		m.Voice.Finish()
		return
	}
	m.Voice.Dictate(func(_, text string) {
		m.post(act(func(m *model) tea.Cmd {
			if m.composer.word() != "" {
				text = " " + text
			}
			m.composer.area.InsertString(text)
			return nil
		}))
	})
}

// hear follows a spoken request to the chat that it went to.
func (m *model) hear(now voice.State) tea.Cmd {
	before := m.speech
	if m.speech = now; now.Problem != "" && now.Problem != before.Problem {
		m.report(now.Problem)
	}
	if now.Chat != before.Chat && now.Chat != "" && now.Chat != m.chat.ID() {
		m.complain(m.open(now.Chat))
	}
	return nil
}
