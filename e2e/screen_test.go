//go:build unix

package e2e

import (
	"context"
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/charmbracelet/x/xpty"
)

// The keys, as a terminal sends them.
const (
	enter, escape, tab = "\r", "\x1b[27u", "\t"
	up, down           = "\x1b[A", "\x1b[B"
)

func ctrl(letter byte) string { return string(rune(letter - 'a' + 1)) }

// screen is the program in a terminal.
type screen struct {
	*user
	cmd *exec.Cmd
	pty *xpty.UnixPty
	// raw is every byte that the program wrote.
	raw output
	// answered is how much of that answer has waited for.
	answered int

	mu       sync.Mutex
	terminal *vt.Emulator
}

// openScreen returns once the chat reads keys.
func (u *user) openScreen(width, height int, words ...string) *screen {
	u.Helper()
	s := u.inTerminal(width, height, words...)
	s.shows("────")
	return s
}

func (u *user) inTerminal(width, height int, words ...string) *screen {
	u.Helper()
	pty, err := xpty.NewUnixPty(width, height)
	if err != nil {
		u.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(u.Context(), 10*patience)
	s := &screen{user: u, pty: pty, terminal: vt.NewEmulator(width, height), cmd: exec.CommandContext(ctx, binary, words...)}
	s.cmd.Dir, s.cmd.Env = u.dir, append([]string{"TERM=xterm-256color"}, u.env...)
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := pty.Start(s.cmd); err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() {
		cancel()
		_ = s.cmd.Wait()
		pty.Close()
		s.terminal.InputPipe().(io.Closer).Close()
	})
	go io.Copy(s, pty)          //nolint:errcheck // it ends with the terminal
	go io.Copy(pty, s.terminal) //nolint:errcheck // the terminal's answers to queries
	return s
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.raw.Write(p)
	return s.terminal.Write(p)
}

// text returns the scrollback and then the screen.
func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lines []string
	if !s.terminal.IsAltScreen() {
		for _, line := range s.terminal.Scrollback().Lines() {
			lines = append(lines, line.String())
		}
	}
	lines = append(lines, strings.Split(s.terminal.String(), "\n")...)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}

func (s *screen) press(keys ...string) {
	s.Helper()
	if _, err := io.WriteString(s.pty, strings.Join(keys, "")); err != nil {
		s.Fatal(err)
	}
}

func (s *screen) send(text string) { s.Helper(); s.press(text, enter) }

func (s *screen) paste(text string) { s.Helper(); s.press("\x1b[200~", text, "\x1b[201~") }

// shows waits until the parts are there, in that order.
func (s *screen) shows(parts ...string) {
	s.Helper()
	s.waitFor(strings.Join(parts, " … "), func(text string) (found bool) {
		for _, part := range parts {
			if _, text, found = strings.Cut(text, part); !found {
				return false
			}
		}
		return true
	})
}

// answer waits for text that has been written since the last question, and then types.
func (s *screen) answer(question, keys string) {
	s.Helper()
	s.waitFor(question, func(string) bool {
		before, _, found := strings.Cut(ansi.Strip(s.raw.String())[s.answered:], question)
		if found {
			s.answered += len(before) + len(question)
		}
		return found
	})
	s.press(keys)
}

func (s *screen) drops(part string) {
	s.Helper()
	s.waitFor("no "+part, func(text string) bool { return !strings.Contains(text, part) })
}

func (s *screen) waitFor(what string, done func(text string) bool) {
	s.Helper()
	there := false
	defer func() {
		if !there {
			s.Log("the terminal has:\n" + s.text())
		}
	}()
	s.until("the terminal shows "+what, func() bool { return done(s.text()) })
	there = true
}

// chat has one exchange, and waits for the turn to end.
func (s *screen) chat(prompt, reply string) {
	s.Helper()
	s.model.Script(say(reply))
	s.send(prompt)
	s.shows("› "+prompt, reply, "Ask anything")
}

// ends checks the exit code, and that the terminal is as it was found.
func (s *screen) ends(code int) {
	s.Helper()
	_ = s.cmd.Wait() // the exit code tells
	s.equal(s.cmd.ProcessState.ExitCode(), code)
	_, _ = s.pty.Slave().WriteString("the shell again")
	s.shows("the shell again")
	raw := s.raw.String()
	for on, off := range map[string]string{"?2004h": "?2004l", "?1049h": "?1049l", "?1002h": "?1002l", "?25l": "?25h"} {
		if strings.LastIndex(raw, on) > strings.LastIndex(raw, off) {
			s.Errorf("the mode %s was left set", on)
		}
	}
	stty := exec.Command("stty", "-a")
	stty.Stdin = s.pty.Slave()
	modes, err := stty.Output()
	s.equal(err, nil)
	s.lacks(string(modes), "-icanon", "-echo ")
}
