package speech

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/voice/pcm"
)

// A Recogniser turns speech into text.
type Recogniser struct {
	// Name tells a person where their voice goes.
	Name string

	settings config.SpeechProvider
	run      func(ctx context.Context, wav []byte) (string, error)
	// upload is set if it takes the usual compressed formats too, which it tells by the file's name.
	upload func(ctx context.Context, name string, data []byte) (string, error)
}

// noises are Whisper's notes on what is not speech, such as [BLANK_AUDIO].
var noises = regexp.MustCompile(`\[[^\]]*\]|^\s*\([^)]*\)\s*$`)

// Transcribe returns what was said, as one line, which is empty if it was nothing.
func (r Recogniser) Transcribe(ctx context.Context, clip pcm.Clip) (string, error) {
	return r.transcribe(ctx, func(ctx context.Context) (string, error) { return r.run(ctx, clip.WAV()) })
}

func (r Recogniser) transcribe(ctx context.Context, run func(context.Context) (string, error)) (string, error) {
	ctx, cancel := timeout(ctx, r.settings)
	defer cancel()
	text, err := run(ctx)
	if err != nil {
		return "", fmt.Errorf("transcribing with %s failed: %w", r.Name, err)
	}
	return strings.Join(strings.Fields(noises.ReplaceAllString(text, " ")), " "), nil
}

// Recogniser returns the one that the settings name, or else the first that is set up. Its error says what is missing.
func (s Service) Recogniser() (Recogniser, error) {
	switch stt := s.Config.STT; {
	case !stt.Enabled:
		return Recogniser{}, errors.New("stt.enabled is false in config.yaml")
	case stt.Provider != "" && !strings.EqualFold(stt.Provider, "auto"):
		return s.recogniser(strings.ToLower(stt.Provider))
	}
	for _, name := range []string{"command", "local", "groq", "openai"} {
		if r, err := s.recogniser(name); err == nil {
			return r, nil
		}
	}
	return Recogniser{}, errors.New("nothing is set up to turn speech into text: install whisper.cpp and download its model " +
		"in Settings, under Voice, or put GROQ_API_KEY or VOICE_TOOLS_OPENAI_KEY in .env")
}

func (s Service) recogniser(name string) (r Recogniser, err error) {
	p := s.Config.STT.Providers[name]
	p.Language = strings.ToLower(cmp.Or(p.Language, s.Config.STT.Language))
	command := cmp.Or(s.Config.STT.Command, s.Config.Env("HERMES_LOCAL_STT_COMMAND"))
	isCommand := name == "command" || name == "local_command"
	if isCommand {
		p.Command = cmp.Or(p.Command, command)
	} else if name == "openai" {
		p.BaseURL = cmp.Or(p.BaseURL, s.Config.Env("STT_OPENAI_BASE_URL"))
	}
	models := map[string]string{"openai": "whisper-1", "groq": "whisper-large-v3-turbo", "mistral": "voxtral-mini-latest"}
	switch {
	case p.Command != "":
		r = s.commandRecogniser(p)
	case isCommand:
		err = errors.New("stt.provider is command, but stt.command is empty")
	case p.BaseURL != "" || models[name] != "":
		p.Model = cmp.Or(p.Model, models[name], "whisper-1")
		r, err = s.remoteRecogniser(name, p)
	case name == "local":
		if r, err = s.whisper(p); err != nil && command != "" { // local is Python Hermes's default, and means this there too
			p.Command, p.Model = command, cmp.Or(p.Model, "base")
			r, err = s.commandRecogniser(p), nil
		}
	default:
		err = fmt.Errorf("stt.provider is %q, which is not local, openai, groq, mistral or command, and has no base_url", name)
	}
	r.settings = p
	return r, err
}

func (s Service) remoteRecogniser(name string, p config.SpeechProvider) (Recogniser, error) {
	e, err := s.endpoint("stt", name, p)
	upload := func(ctx context.Context, name string, data []byte) (string, error) {
		// Writing to memory cannot fail.
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		_ = form.WriteField("model", p.Model)
		if p.Language != "auto" {
			_ = form.WriteField("language", p.Language)
		}
		file, _ := form.CreateFormFile("file", name)
		_, _ = file.Write(data)
		_ = form.Close()
		answer, err := e.post(ctx, "/audio/transcriptions", form.FormDataContentType(), body.Bytes())
		if err != nil {
			return "", err
		}
		var result struct{ Text *string }
		if json.Unmarshal(answer, &result) != nil || result.Text == nil {
			return "", failure(errors.New("its answer holds no transcript"), complaint(answer))
		}
		return *result.Text, nil
	}
	return Recogniser{Name: e.host, upload: upload, run: func(ctx context.Context, wav []byte) (string, error) {
		return upload(ctx, "speech.wav", wav)
	}}, err
}

// commandRecogniser takes the text from a .txt file that the command leaves, or else from what it prints.
func (s Service) commandRecogniser(p config.SpeechProvider) Recogniser {
	return Recogniser{Name: "your command", run: func(ctx context.Context, wav []byte) (string, error) {
		return inScratch("speech.wav", wav, func(dir, file string) (string, error) {
			result := filepath.Join(dir, "stdout")
			values := map[string]string{
				"input_path": file, "output_path": filepath.Join(dir, "transcript.txt"), "output_dir": dir,
				"language": p.Language, "model": p.Model,
			}
			if err := s.runCommand(ctx, p.Command, result, values); err != nil {
				return "", err
			}
			left, _ := os.ReadDir(dir)
			for _, entry := range left {
				if filepath.Ext(entry.Name()) == ".txt" {
					result = filepath.Join(dir, entry.Name())
				}
			}
			return fsutil.ReadText(result)
		})
	}}
}
