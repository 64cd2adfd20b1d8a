package tray

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/tray/icon"
	"hermes/backend/voice"
)

// desk stands in for the system, and keeps what it is asked to do. The tests in e2e/window have a real one.
type desk struct {
	*testing.T
	tray     *Tray
	speech   chan voice.State
	noServer error

	mu   sync.Mutex
	done []string
}

func (d *desk) do(what ...any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.done = append(d.done, fmt.Sprint(what...))
}

func (d *desk) Show()            { d.do("show") }
func (d *desk) Hide()            { d.do("hide") }
func (d *desk) Minimise()        { d.do("minimise") }
func (d *desk) Quit()            { d.do("quit") }
func (d *desk) Open(p Place)     { d.do("open ", p.Chat, p.Page) }
func (d *desk) Withdraw(p Place) { d.do("withdraw ", p.Chat, p.Page) }

func (d *desk) Post(_ context.Context, n Note) error {
	d.do("post ", n.Text)
	return d.noServer
}

func (d *desk) SetWake(context.Context, bool) error { return errors.New("no microphone") }

func (d *desk) States(context.Context) iter.Seq[voice.State] {
	return func(yield func(voice.State) bool) {
		for state := range d.speech {
			if !yield(state) {
				return
			}
		}
	}
}

// after checks what happens in the given time.
func (d *desk) after(wait time.Duration, want string) {
	d.Helper()
	time.Sleep(wait)
	synctest.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	if got := strings.Join(d.done, ", "); got != want {
		d.Errorf("got %q, want %q", got, want)
	}
	d.done = nil
}

func (d *desk) sees(want string) {
	d.Helper()
	d.after(0, want)
}

func (d *desk) news(key, text string) {
	d.tray.glanced(chat.Glance{News: []chat.News{{Chat: chat.Heading{ID: "c"}, Key: key, Text: text}}})
}

// atDesk runs a tray on a clock of its own, without following the settings' file, which would need the real one.
func atDesk(t *testing.T, settings string, hidden bool, test func(*desk)) {
	home := config.Home{Dir: t.TempDir(), Profile: config.DefaultProfile}
	if err := os.WriteFile(home.ConfigFile(), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		d := &desk{T: t, speech: make(chan voice.State)}
		defer close(d.speech)
		d.tray = New(Options{Window: d, Hidden: hidden, Voice: d, Settings: config.NewLive(home), Log: slog.New(slog.DiscardHandler)})
		go d.tray.followVoice(t.Context())
		go d.tray.notify(t.Context(), d)
		test(d)
	})
}

func TestTheWindowIsNeverLeftHiddenWithoutATray(t *testing.T) {
	atDesk(t, "", true, func(d *desk) {
		d.after(patience, "show")
		d.tray.Close()
		d.sees("quit")
	})
	atDesk(t, "", true, func(d *desk) {
		d.after(patience/2, "")
		d.tray.Hosted(true)
		d.after(time.Hour, "")
		d.tray.Hosted(false)
		d.after(patience/2, "")
		d.tray.Hosted(true)
		d.after(time.Hour, "")
		d.tray.Hosted(false)
		d.after(time.Hour, "show")
	})
	for settings, want := range map[string]string{"": "hide", "desktop: {close_to_tray: false}": "quit"} {
		atDesk(t, settings, false, func(d *desk) {
			d.tray.Hosted(true)
			d.tray.Close()
			d.after(time.Hour, want)
		})
	}
}

func TestToggle(t *testing.T) {
	atDesk(t, "", false, func(d *desk) {
		toggle := func(want string) {
			d.Helper()
			d.tray.Toggle()
			d.sees(want)
		}
		d.tray.Focused(true)
		toggle("minimise")
		d.tray.Focused(false)
		toggle("show")

		d.tray.Hosted(true)
		d.tray.Focused(true)
		d.tray.Focused(false) // while the shortcut is down
		toggle("hide")
		toggle("show")
		d.tray.Focused(true)
		d.tray.Focused(false)
		time.Sleep(2 * borrowed)
		toggle("show")
	})
}

func TestNewsIsToldOnceAndOnlyToSomeoneWhoIsAway(t *testing.T) {
	atDesk(t, "", false, func(d *desk) {
		d.tray.Focused(true)
		d.news("1", "seen")
		d.tray.Focused(false)
		d.news("1", "seen")
		d.sees("")
		d.news("2", "Done.")
		d.sees("post Done.")
		d.news("2", "Done.")
		d.sees("")
		d.news("3", "Done.")
		d.sees("withdraw c, post Done.")
		d.tray.glanced(chat.Glance{})
		d.sees("withdraw c")

		d.speech <- voice.State{Problem: "unplugged"}
		d.speech <- voice.State{Problem: "unplugged", Wake: true}
		d.sees("post unplugged")
		d.tray.Focused(true)
		d.sees("withdraw /settings/voice")
	})
	atDesk(t, "desktop: {notifications: off}", false, func(d *desk) {
		d.news("1", "Done.")
		d.sees("")
	})
}

func TestAWakeWordThatCannotWorkIsNeverSilent(t *testing.T) {
	atDesk(t, "", false, func(d *desk) {
		d.tray.SetWake(d.Context(), true)
		d.tray.Focused(true) // as the menu closes
		d.sees("post no microphone")
		d.noServer = errors.New("no server")
		d.tray.SetWake(d.Context(), true)
		d.sees("withdraw /settings/voice, post no microphone, open /settings/voice")
		d.tray.Clicked(Place{Page: voicePage})
		synctest.Wait()
		if !slices.Contains(d.done, "withdraw /settings/voice") {
			d.Error("a click did only this:", d.done)
		}
	})
}

func TestAnOpenMicrophoneShowsWhateverElseDoes(t *testing.T) {
	for _, c := range []struct {
		status chat.Status
		speech voice.State
		want   icon.Look
	}{
		{chat.Idle, voice.State{Phase: voice.Off, Wake: true}, icon.Look{}},
		{chat.Idle, voice.State{Phase: voice.Armed, Open: true}, icon.Look{Listening: true}},
		{chat.Running, voice.State{Phase: voice.Armed, Open: true}, icon.Look{Sign: icon.Working, Listening: true}},
		{chat.Idle, voice.State{Phase: voice.Speaking, Open: true}, icon.Look{Sign: icon.Working, Listening: true}},
		{chat.Idle, voice.State{Phase: voice.Transcribing}, icon.Look{Sign: icon.Working}},
		{chat.Waiting, voice.State{Phase: voice.Thinking, Open: true}, icon.Look{Sign: icon.NeedsYou, Listening: true}},
		{chat.Waiting, voice.State{Phase: voice.Recording, Open: true}, icon.Look{Sign: icon.Recording, Listening: true}},
	} {
		if got := viewOf("work", chat.Glance{Status: c.status}, c.speech).Look; got != c.want {
			t.Errorf("%s with %+v looks like %+v", c.status, c.speech, got)
		}
	}
}
