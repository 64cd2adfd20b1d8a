package speech

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/voice/pcm"
)

// A Synthesiser turns text into speech.
type Synthesiser struct {
	// Name tells a person whose voice it is.
	Name string

	settings config.SpeechProvider
	// run returns a WAV file.
	run func(ctx context.Context, text string) ([]byte, error)
}

// Style departs from the settings, in those of its fields that are set.
type Style struct {
	Provider string
	Speed    float64
	// Instructions describe the manner, to a voice that takes any.
	Instructions string
}

// Say returns the text as sound.
func (s Synthesiser) Say(ctx context.Context, text string) (clip pcm.Clip, err error) {
	ctx, cancel := timeout(ctx, s.settings)
	defer cancel()
	wav, err := s.run(ctx, text)
	if err == nil {
		clip, err = pcm.ParseWAV(wav)
	}
	if err != nil {
		return clip, fmt.Errorf("speaking with %s failed: %w", s.Name, err)
	}
	return clip, nil
}

// Synthesiser returns the one that the settings name. Its error says what is missing.
func (s Service) Synthesiser(style Style) (voice Synthesiser, err error) {
	name := strings.ToLower(cmp.Or(style.Provider, s.Config.TTS.Provider))
	if name == "edge" { // Python Hermes's default, which stands in the config.yaml of people who never chose it
		name = "system"
	}
	p := s.Config.TTS.Providers[name]
	p.Speed = min(4, max(0.25, cmp.Or(style.Speed, p.Speed, s.Config.TTS.Speed, 1)))
	switch {
	case p.Command != "":
		voice = s.commandVoice(p)
	case name == "system":
		voice, err = s.systemVoice(p)
	case name == "piper":
		voice, err = s.piper(p)
	case name == "elevenlabs":
		voice, err = s.elevenLabs(p)
	case name == "openai" || p.BaseURL != "":
		voice, err = s.openAIVoice(name, p, style.Instructions)
	default:
		err = fmt.Errorf("tts.provider is %q, which is not system, openai, elevenlabs or piper, and has no base_url or command", name)
	}
	voice.settings = p
	return voice, err
}

func (s Service) openAIVoice(name string, p config.SpeechProvider, instructions string) (Synthesiser, error) {
	e, err := s.endpoint("tts", name, p)
	return Synthesiser{Name: e.host, run: func(ctx context.Context, text string) ([]byte, error) {
		body := map[string]any{
			"model": cmp.Or(p.Model, "gpt-4o-mini-tts"), "voice": cmp.Or(p.Voice, "alloy"),
			"input": text, "speed": p.Speed, "response_format": "wav",
		}
		if instructions != "" {
			body["instructions"] = instructions
		}
		return e.postJSON(ctx, "/audio/speech", body)
	}}, err
}

func (s Service) elevenLabs(p config.SpeechProvider) (Synthesiser, error) {
	const rate = 24000
	e, err := s.endpoint("tts", "elevenlabs", p)
	path := fmt.Sprintf("/text-to-speech/%s?output_format=pcm_%d", url.PathEscape(cmp.Or(p.VoiceID, "JBFqnCBsd6RMkjVDRZzb")), rate)
	return Synthesiser{Name: e.host, run: func(ctx context.Context, text string) ([]byte, error) {
		body := map[string]any{"text": text, "model_id": cmp.Or(p.ModelID, "eleven_multilingual_v2")}
		if p.Speed != 1 {
			body["voice_settings"] = map[string]any{"speed": min(1.2, max(0.7, p.Speed))} // it refuses any other
		}
		raw, err := e.postJSON(ctx, path, body)
		clip := pcm.Clip{Rate: rate, Samples: make([]int16, len(raw)/2)}
		_, _ = binary.Decode(raw, binary.LittleEndian, clip.Samples) // there are enough bytes
		return clip.WAV(), err
	}}, err
}

func (s Service) commandVoice(p config.SpeechProvider) Synthesiser {
	return fileVoice("your command", func(ctx context.Context, _, from, to string) error {
		values := map[string]string{
			"input_path": from, "text_path": from, "output_path": to, "format": "wav",
			"voice": p.Voice, "model": p.Model, "speed": fmt.Sprint(p.Speed),
		}
		return s.runCommand(ctx, p.Command, to+".log", values)
	})
}

// fileVoice is a voice that writes a WAV file. It may take the text from a file too.
func fileVoice(name string, write func(ctx context.Context, text, from, to string) error) Synthesiser {
	return Synthesiser{Name: name, run: func(ctx context.Context, text string) ([]byte, error) {
		text = strings.ReplaceAll(text, "[", " ") // say, espeak-ng and Piper take what is in double brackets for orders
		return inScratch("text.txt", []byte(text), func(dir, from string) ([]byte, error) {
			to := filepath.Join(dir, "speech.wav")
			if err := write(ctx, text, from, to); err != nil {
				return nil, err
			}
			wav, err := fsutil.ReadFile(to, maxAnswer)
			if errors.Is(err, fs.ErrNotExist) {
				return nil, errors.New("it wrote no sound")
			}
			return wav, err
		})
	}}
}
