// Package voice lets a person talk with Hermes: it waits for the wake word,
// records a request, has it transcribed and answered, and speaks the reply.
//
// One task runs at a time, and a new one ends the last. Listening for the wake
// word is no task: it goes on beside them, so nothing ever has to arm it again.
package voice

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"sync"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/speech"
	"hermes/backend/voice/pcm"
	"hermes/backend/voice/wake"
)

// ErrNoAudio is the error of all that needs a microphone or a speaker, where there is none to be had.
var ErrNoAudio = errors.New("voice needs the desktop app, on the machine that you are at")

// Audio is the machine's sound. An empty name is the system's own choice of device.
type Audio interface {
	Devices() (inputs, outputs []string, err error)
	// Capture passes on sound at pcm.Rate until ctx ends or the device fails.
	Capture(ctx context.Context, name string, hear func([]int16)) error
	Play(ctx context.Context, name string, clip pcm.Clip) error
}

// Chats is what voice needs of the conversations.
type Chats interface {
	// Ask sends a request to a chat or, if fresh is set, to a new one beside it.
	// It returns which chat that was, and the id of its last message before.
	Ask(ctx context.Context, id string, fresh bool, text string) (to string, after int64, err error)
	// Busy reports whether a chat is at work on a spoken request.
	Busy(id string) bool
	Stop(id string) error
	Watch(ctx context.Context, id string) iter.Seq[[]chat.Event]
}

// Options is what a Voice needs.
type Options struct {
	Settings *config.Live
	Speech   func() speech.Service
	Chats    Chats
	// Mask hides secrets in what is shown or spoken.
	Mask func(string) string
}

// Voice is the ears and the mouth of one profile. It is safe for concurrent use.
type Voice struct {
	Options
	board board
	work  sync.WaitGroup
	// recheck has the wake word's settings looked at again.
	recheck chan struct{}

	mu sync.Mutex
	// The next four are set by Start, and never change after.
	ctx   context.Context
	audio Audio
	mic   *microphone
	model func() (*wake.Model, error)

	task *task
	// shown is the chat that is open in the window.
	shown string
	echo  echo
}

// New returns a Voice that can do nothing until it is started.
func New(o Options) *Voice { return &Voice{Options: o, recheck: make(chan struct{}, 1)} }

// Start gives it the machine's sound until ctx ends. It opens no device unless the wake word is on.
func (v *Voice) Start(ctx context.Context, audio Audio, model func() (*wake.Model, error)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.ctx, v.audio, v.model = ctx, audio, sync.OnceValues(model)
	v.mic = &microphone{
		audio: audio, lockFile: filepath.Join(v.config().Home.Root, "run", "microphone.lock"),
		report: func(open, silent bool) { v.board.set(func(s *State) { s.Open, s.Silent = open, silent }) },
	}
	v.board.set(func(s *State) { s.Available = true })
	v.work.Go(func() { v.followSettings(ctx) })
}

// Wait returns once all has stopped, after the end of Start's context.
func (v *Voice) Wait() { v.work.Wait() }

// Show says which chat is open in the window.
func (v *Voice) Show(id string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.shown = id
}

func (v *Voice) shownChat() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.shown
}

// Devices lists the microphones and the speakers.
func (v *Voice) Devices() (inputs, outputs []string, err error) {
	if !v.State().Available {
		return nil, nil, ErrNoAudio
	}
	return v.audio.Devices()
}

// Check says all that stands in the way of a spoken request and its reply.
func (v *Voice) Check() error {
	if !v.State().Available {
		return ErrNoAudio
	}
	_, deaf := v.Speech().Recogniser()
	_, mute := v.Speech().Synthesiser(speech.Style{})
	return errors.Join(deaf, mute)
}

// SetTalk turns the mode on or off in which dictation is sent at once, and the reply spoken.
func (v *Voice) SetTalk(on bool) error {
	if err := v.Check(); on && err != nil {
		return err
	}
	v.board.set(func(s *State) { s.Talk = on })
	return nil
}

func (v *Voice) config() *config.Config { return v.Settings.LastGood() }
