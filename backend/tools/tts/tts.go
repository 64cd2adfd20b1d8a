// Package tts has the tool that writes speech to a file.
package tts

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/fsutil"
	"hermes/backend/speech"
	"hermes/backend/tool"
)

// maxText is the most characters that every provider takes at once.
const maxText = 4000

// Options is what the tool needs.
type Options struct {
	Speech func() speech.Service
	// Dir returns the folder from which relative paths start.
	Dir func() string
}

type args struct {
	Text         string  `json:"text" jsonschema:"Plain prose, up to 4000 characters"`
	OutputPath   string  `json:"output_path,omitempty" jsonschema:"A .wav file. The default is a new one in ~/voice-memos"`
	Speed        float64 `json:"speed,omitempty" jsonschema:"From 0.25 to 4"`
	Instructions string  `json:"instructions,omitempty" jsonschema:"The manner of speaking, which only some voices heed"`
	Provider     string  `json:"provider,omitempty" schema:"hidden"`
}

// Tool returns text_to_speech.
func Tool(o Options) tool.Tool {
	return tool.New(tool.Spec[args]{
		Name: "text_to_speech", Toolset: "tts", Run: o.run,
		Description: "Record text as speech in an audio file, in the voice that the user has set up. It plays nothing.",
		Check: func() error {
			_, err := o.Speech().Synthesiser(speech.Style{})
			return err
		},
		Action: func(a args) (action approval.Action) {
			if a.OutputPath != "" {
				action.Writes = []string{o.path(a.OutputPath)}
			}
			return action
		},
	})
}

// path gives the file the extension of what is in it, whichever was asked for.
func (o Options) path(given string) string {
	if given == "" {
		given = fmt.Sprintf("~/voice-memos/%s-%s.wav", time.Now().Format("2006-01-02-150405"), strings.ToLower(rand.Text()[:4]))
	}
	path := fsutil.Abs(o.Dir(), given)
	if ext := filepath.Ext(path); !strings.EqualFold(ext, ".wav") {
		return strings.TrimSuffix(path, ext) + ".wav"
	}
	return path
}

func (o Options) run(ctx context.Context, _ tool.Call, a args) (tool.Result, error) {
	path := o.path(a.OutputPath)
	_, err := os.Lstat(path)
	switch length := utf8.RuneCountInString(strings.TrimSpace(a.Text)); {
	case length == 0 || length > maxText:
		return tool.Result{}, fmt.Errorf("text must have 1 to %d characters, and has %d", maxText, length)
	case a.Speed != 0 && (a.Speed < 0.25 || a.Speed > 4):
		return tool.Result{}, errors.New("speed must be from 0.25 to 4")
	case path != fsutil.Abs(o.Dir(), a.OutputPath) && !errors.Is(err, fs.ErrNotExist):
		return tool.Result{}, fmt.Errorf("the file is WAV, and %s is there already; give a path that ends in .wav", path)
	}
	voice, err := o.Speech().Synthesiser(speech.Style{Provider: a.Provider, Speed: a.Speed, Instructions: a.Instructions})
	if err != nil {
		return tool.Result{}, err
	}
	clip, err := voice.Say(ctx, a.Text)
	if err != nil {
		return tool.Result{}, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return tool.Result{}, err
	}
	return tool.Result{
		Value:   map[string]any{"success": true, "file_path": path, "media_tag": "MEDIA:" + path},
		Details: chat.Details{Summary: clip.Duration().Round(100 * time.Millisecond).String(), Output: path},
	}, fsutil.WriteAtomic(path, clip.WAV(), 0o644)
}
