// Package tray decides how Hermes behaves while the user is elsewhere: what
// its icon shows, when the window hides and returns, and what is worth a
// notification. The system's side of each is an interface, which the shell supplies.
package tray

import (
	"context"
	"crypto/rand"
	"iter"
	"log/slog"
	"slices"
	"sync"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/voice"
)

// Voice is what the tray needs of the engine's voice.
type Voice interface {
	States(context.Context) iter.Seq[voice.State]
	SetWake(ctx context.Context, on bool) error
}

// Options is what a Tray needs.
type Options struct {
	Window Window
	// Hidden says that the window starts so.
	Hidden bool
	// Chats reports until its context ends.
	Chats    func(context.Context, func(chat.Glance))
	Voice    Voice
	Settings *config.Live
	// StartAtLogin makes the system agree with the setting.
	StartAtLogin func(on bool) error
	Log          *slog.Logger
}

// Tray is safe for concurrent use.
type Tray struct {
	presence
	o      Options
	notes  notes
	redraw signal

	// Guarded by the presence's lock.
	chats  chat.Glance
	speech voice.State
}

// New does no I/O.
func New(o Options) *Tray {
	t := &Tray{
		presence: presence{window: o.Window}, o: o,
		notes: notes{changed: make(signal, 1), wanted: map[Place]Note{}}, redraw: make(signal, 1),
	}
	t.change(func() { t.hidden = o.Hidden })
	return t
}

// Run follows the chats, the voice and the settings until ctx ends.
func (t *Tray) Run(ctx context.Context, notifier Notifier) {
	defer t.change(func() { t.hidden = false }) // which ends any wait for a tray
	var tasks sync.WaitGroup
	defer tasks.Wait()
	tasks.Go(func() { t.o.Chats(ctx, t.glanced) })
	tasks.Go(func() { t.followVoice(ctx) })
	tasks.Go(func() { t.followSettings(ctx) })
	t.notify(ctx, notifier)
}

func (t *Tray) notify(ctx context.Context, notifier Notifier) {
	t.notes.run(ctx, notifier, func(note Note, err error) {
		t.o.Log.Warn("a notification could not be shown", "error", err)
		if note.owed {
			t.Open(note.Place)
		}
	})
}

// Views yields what the icon should show, on each change while there is a tray, until ctx ends. It serves one caller.
func (t *Tray) Views(ctx context.Context) iter.Seq[View] {
	return func(yield func(View) bool) {
		for t.redraw.wait(ctx) {
			profile := t.o.Settings.LastGood().Home.Profile
			t.mu.Lock()
			view, hosted := viewOf(profile, t.chats, t.speech), t.hosted
			t.mu.Unlock()
			if hosted && !yield(view) {
				return
			}
		}
	}
}

// Hosted says whether the desktop has a tray that shows the icon.
func (t *Tray) Hosted(has bool) {
	t.change(func() { t.hosted = has })
	t.redraw.raise()
}

// Focused says whether the window has the keyboard. Once it has, it shows all that the notifications did.
func (t *Tray) Focused(has bool) {
	t.focus(has)
	if !t.away() {
		t.notes.dropNews()
	}
}

// Close is for the window's close button.
func (t *Tray) Close() {
	stays := t.o.Settings.LastGood().Desktop.CloseToTray
	t.change(func() { stays = stays && t.hide() })
	if !stays {
		t.Quit()
	}
}

// Quit ends the program.
func (t *Tray) Quit() { t.window.Quit() }

const voicePage, desktopPage = "/settings/voice", "/settings/desktop"

// SetWake turns the wake word on or off, and tells the user if that fails.
func (t *Tray) SetWake(ctx context.Context, on bool) {
	if err := t.o.Voice.SetWake(ctx, on); err != nil {
		t.notes.put(Note{Place{Page: voicePage}, "The wake word could not be switched", err.Error(), rand.Text(), true})
		return
	}
	t.notes.drop(Place{Page: voicePage})
}

// Clicked is for a click on a notification, which some systems leave on the screen.
func (t *Tray) Clicked(place Place) {
	t.notes.drop(place)
	t.Open(place)
}

// tell notifies a user who would otherwise miss something, and wants to be told.
func (t *Tray) tell(note Note) {
	if t.away() && t.o.Settings.LastGood().Desktop.Notifications {
		t.notes.put(note)
	}
}

func (t *Tray) glanced(now chat.Glance) {
	var before chat.Glance
	t.change(func() { before, t.chats = t.chats, now })
	t.redraw.raise()
	// News is told once, even if its chat is then given a title.
	lacks := func(g chat.Glance, news chat.News) bool {
		return !slices.ContainsFunc(g.News, func(n chat.News) bool { return n.Chat.ID == news.Chat.ID && n.Key == news.Key })
	}
	for _, news := range before.News {
		if lacks(now, news) {
			t.notes.drop(Place{Chat: news.Chat.ID, Page: news.Page})
		}
	}
	for _, news := range now.News {
		if lacks(before, news) {
			t.tell(Note{Place: Place{Chat: news.Chat.ID, Page: news.Page}, Title: news.Chat.Title, Text: news.Text, key: news.Key})
		}
	}
}

func (t *Tray) followVoice(ctx context.Context) {
	for now := range t.o.Voice.States(ctx) {
		var before voice.State
		t.change(func() { before, t.speech = t.speech, now })
		t.redraw.raise()
		if now.Problem != "" && now.Problem != before.Problem {
			t.tell(Note{Place: Place{Page: voicePage}, Title: "Voice has a problem", Text: now.Problem, key: rand.Text()})
		}
	}
}

func (t *Tray) followSettings(ctx context.Context) {
	var applied *bool
	for range t.o.Settings.Changes(ctx) {
		cfg, broken := t.o.Settings.Current()
		on := cfg.Desktop.StartAtLogin
		if broken != nil || applied != nil && *applied == on { // a typing mistake must not remove the entry
			continue
		}
		applied = &on
		if err := t.o.StartAtLogin(on); err != nil {
			t.o.Log.Warn("start at login could not be changed", "error", err)
			t.notes.put(Note{Place: Place{Page: desktopPage}, Title: "Start at login could not be changed", Text: err.Error(), key: rand.Text()})
		}
	}
}
