package bridge

import (
	"context"
	"fmt"
	"sync"
	"time"

	"hermes/backend/engine"
	"hermes/backend/voice"
)

// Voice has the calls of the voice settings. All that must keep its order goes by the stream.
type Voice struct{ service }

// Devices are the names of the microphones and the speakers.
type Devices struct {
	Inputs  []string `json:"inputs"`
	Outputs []string `json:"outputs"`
}

// Devices lists those that are connected now.
func (v *Voice) Devices() (d Devices, err error) {
	d.Inputs, d.Outputs, err = v.engine.Voice.Devices()
	return d, err
}

// Status says which recogniser and voice are in use, or what they lack.
func (v *Voice) Status() engine.SpeechStatus { return v.engine.SpeechStatus() }

// SetWake turns the wake word on or off, or says why it cannot.
func (v *Voice) SetWake(on bool) error { return v.engine.Voice.SetWake(v.ctx, on) }

// Forget drops what was learnt of the user's voice.
func (v *Voice) Forget() error { return v.engine.Voice.Forget() }

// VoiceOrder is what the user does.
type VoiceOrder struct {
	Do string `json:"do" ts_type:"'show' | 'dictate' | 'finish' | 'cancel' | 'try' | 'teach'"`
	// Chat, for show, is the one that is open.
	Chat string `json:"chat,omitempty"`
}

// VoiceNews is the state, or else text that was dictated for a chat.
type VoiceNews struct {
	State *voice.State `json:"state,omitempty"`
	Chat  string       `json:"chat,omitempty"`
	Text  string       `json:"text,omitempty"`
}

// VoiceStreams names the types of the streams of voice.
type VoiceStreams struct {
	Order   VoiceOrder    `json:"order"`
	News    VoiceNews     `json:"news"`
	Measure voice.Measure `json:"measure"`
}

func (s service) voiceStreams() map[string]stream {
	return map[string]stream{"voice": streamOf(s.attendVoice), "meter": streamOf(s.meter), "whisper": streamOf(s.downloadModel)}
}

func (s service) attendVoice(ctx context.Context, shown string, p pipe[VoiceOrder, VoiceNews]) error {
	v := s.engine.Voice
	var following sync.WaitGroup
	defer following.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	following.Go(func() {
		for state := range v.States(ctx) {
			p.send(VoiceNews{State: &state})
		}
	})
	for v.Show(shown); ; {
		select {
		case <-ctx.Done():
			if task := v.State().Task; task != voice.Request && task != voice.Reading { // those need no page
				v.Cancel()
			}
			return nil
		case order := <-p.in:
			do, ok := map[string]func(){
				"show":    func() { v.Show(order.Chat) },
				"dictate": func() { v.Dictate(func(chat, text string) { p.send(VoiceNews{Chat: chat, Text: text}) }) },
				"finish":  v.Finish, "cancel": v.Cancel, "try": v.Try, "teach": v.Teach,
			}[order.Do]
			if !ok {
				return fmt.Errorf("voice cannot %q", order.Do)
			}
			do()
		}
	}
}

func (s service) meter(ctx context.Context, _ struct{}, p pipe[struct{}, voice.Measure]) error {
	for measure := range s.engine.Voice.Meter(ctx) {
		p.send(measure)
	}
	return nil
}

// downloadModel sends the bytes so far. Closing the stream stops it.
func (s service) downloadModel(ctx context.Context, _ struct{}, p pipe[struct{}, int64]) error {
	defer s.engine.Voice.Recheck()
	var told time.Time
	return s.engine.Speech().Model().Download(ctx, func(done int64) {
		if time.Since(told) > 100*time.Millisecond {
			told = time.Now()
			p.send(done)
		}
	})
}
