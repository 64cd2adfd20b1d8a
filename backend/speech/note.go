package speech

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"

	"hermes/backend/fsutil"
)

// HearNote transcribes a voice note.
func (s Service) HearNote(ctx context.Context, data []byte) (string, error) {
	r, err := s.Recogniser()
	if err != nil {
		return "", err
	}
	format := map[string]string{
		"application/ogg": "ogg", "audio/wave": "wav", "audio/mpeg": "mp3", "video/mp4": "mp4", "video/webm": "webm",
	}[http.DetectContentType(data)]
	return r.transcribe(ctx, func(ctx context.Context) (string, error) {
		if r.upload != nil && format != "" {
			return r.upload(ctx, "speech."+format, data)
		}
		if format != "wav" {
			if data, err = s.convert(ctx, data, "speech.wav", "-ar", "16000", "-ac", "1"); err != nil {
				return "", err
			}
		}
		return r.run(ctx, data)
	})
}

// RecordNote returns a text as a voice note, or as a plain WAV file if there is no ffmpeg to make one.
func (s Service) RecordNote(ctx context.Context, text string) (extension string, data []byte, err error) {
	voice, err := s.Synthesiser(Style{})
	if err != nil {
		return "", nil, err
	}
	clip, err := voice.Say(ctx, text)
	if err != nil {
		return "", nil, err
	}
	if data, err = s.convert(ctx, clip.WAV(), "speech.ogg", "-c:a", "libopus", "-b:a", "32k"); err != nil {
		return ".wav", clip.WAV(), ctx.Err()
	}
	return ".ogg", data, nil
}

func (s Service) convert(ctx context.Context, data []byte, name string, options ...string) ([]byte, error) {
	ffmpeg, installed := s.find("", "ffmpeg")
	if !installed {
		return nil, errors.New("its format needs ffmpeg, which is not installed")
	}
	return inScratch("note", data, func(dir, file string) ([]byte, error) {
		// The list leaves out playlists, by which a stranger's file could name others.
		args := []string{"-nostdin", "-v", "error", "-format_whitelist", "ogg,wav,mp3,aac,mov,matroska,amr,flac", "-i", file, "-t", "1800"}
		result := filepath.Join(dir, name)
		if _, err := s.run(ctx, invocation{program: ffmpeg, args: append(append(args, options...), result)}); err != nil {
			return nil, fmt.Errorf("ffmpeg: %w", err)
		}
		return fsutil.ReadFile(result, maxAnswer)
	})
}
