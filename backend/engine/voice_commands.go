package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/speech"
	"hermes/backend/voice"
)

func (e *Engine) voiceCommands() []command.Command {
	return []command.Command{
		{Name: "voice", Args: "[on|off|tts|status]", Summary: "Talk with Hermes by key, or have every reply read aloud", Run: e.voiceCommand},
		{Name: "wake", Args: "[on|off|status]", Summary: "Turn listening for “Hey Hermes” on or off", Run: e.wakeCommand},
	}
}

func (e *Engine) voiceCommand(_ context.Context, c command.Call) (result command.Result, err error) {
	state, arg := e.Voice.State(), strings.ToLower(c.Args)
	readAloud := func(on bool) error { return config.Set(e.Home, config.Setting{Key: "voice.auto_tts", Value: on}) }
	switch reading := e.Settings.LastGood().Voice.AutoTTS; {
	case !state.Available:
		return result, voice.ErrNoAudio
	case arg == "status":
		return e.voiceStatus(), nil
	case arg == "on" || arg == "" && !state.Talk:
		how := "Use the microphone button, or hold its key."
		if !e.options.Surface.Pane {
			how = "Press " + e.Settings.LastGood().Voice.RecordKey + " to start, and again to finish."
		}
		result.Text = "Voice mode is on: what you dictate is sent at once, and the reply is spoken. " + how
		return result, e.Voice.SetTalk(true)
	case arg == "off" || arg == "":
		if e.Voice.Cancel(); reading {
			err = readAloud(false)
		}
		return command.Result{Text: "Voice mode is off. Dictation goes into the composer."}, errors.Join(err, e.Voice.SetTalk(false))
	case arg == "tts" && reading:
		e.Voice.Cancel()
		return command.Result{Text: "Only the replies to spoken requests are read aloud."}, readAloud(false)
	case arg == "tts":
		if _, err := e.Speech().Synthesiser(speech.Style{}); err != nil {
			return result, err
		}
		return command.Result{Text: "Every reply in the open chat is read aloud. Any key cuts one short."}, readAloud(true)
	}
	return result, errors.New("usage: /voice [on|off|tts|status]")
}

func (e *Engine) wakeCommand(ctx context.Context, c command.Call) (result command.Result, err error) {
	switch state, arg := e.Voice.State(), strings.ToLower(c.Args); {
	case !state.Available:
		return result, voice.ErrNoAudio
	case arg == "status":
		return e.voiceStatus(), nil
	case arg == "on" || arg == "" && !state.Wake:
		recogniser, _ := e.Speech().Recogniser() // SetWake says what is wrong
		result.Text = fmt.Sprintf("Listening for “Hey Hermes”. What you say after that goes to %s.", recogniser.Name)
		return result, e.Voice.SetWake(ctx, true)
	case arg == "off" || arg == "":
		return command.Result{Text: "No longer listening for “Hey Hermes”."}, e.Voice.SetWake(ctx, false)
	}
	return result, errors.New("usage: /wake [on|off|status]")
}

// SpeechStatus says which recogniser and voice are in use, or what each lacks.
type SpeechStatus struct {
	Recogniser string       `json:"recogniser,omitempty"`
	Deaf       string       `json:"deaf,omitempty"`
	Voice      string       `json:"voice,omitempty"`
	Mute       string       `json:"mute,omitempty"`
	Model      speech.Model `json:"model"`
}

// SpeechStatus reports on the settings as they are now.
func (e *Engine) SpeechStatus() SpeechStatus {
	s := e.Speech()
	status := SpeechStatus{Model: s.Model()}
	if r, err := s.Recogniser(); err != nil {
		status.Deaf = e.Mask(err.Error())
	} else {
		status.Recogniser = r.Name
	}
	if v, err := s.Synthesiser(speech.Style{}); err != nil {
		status.Mute = e.Mask(err.Error())
	} else {
		status.Voice = v.Name
	}
	return status
}

func (e *Engine) voiceStatus() command.Result {
	state, status, cfg := e.Voice.State(), e.SpeechStatus(), e.Settings.LastGood()
	onOff := map[bool]string{true: "on", false: "off"}
	microphone := cmp.Or(cfg.Voice.InputDevice, "the system's")
	if state.Silent {
		microphone += ", which delivers only silence"
	}
	return command.Result{Text: state.Problem, Rows: []command.Row{
		{Label: "Wake word", Value: onOff[state.Wake]},
		{Label: "Voice mode", Value: onOff[state.Talk]},
		{Label: "Every reply aloud", Value: onOff[cfg.Voice.AutoTTS]},
		{Label: "Microphone", Value: microphone},
		{Label: "Speech to text", Value: status.Recogniser + status.Deaf},
		{Label: "Text to speech", Value: status.Voice + status.Mute},
	}}
}
