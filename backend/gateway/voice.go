package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/post"
	"hermes/backend/speech"
	"hermes/backend/speech/prose"
)

func (u use) voice(_ context.Context, c command.Call) (command.Result, error) {
	texts := map[string]string{"": "Replies are text only.", "on": "A voice note gets one in reply, besides the text.", "tts": "Every reply comes as a voice note too."}
	r := u.route
	switch arg := strings.ToLower(c.Args); arg {
	case "", "status":
	case "off":
		r.Voice = ""
	case "on", "tts":
		if _, err := u.Speech().Synthesiser(speech.Style{}); err != nil {
			return command.Result{}, err
		}
		r.Voice = arg
	default:
		return command.Result{}, errors.New("usage: /voice [on|off|tts|status]")
	}
	return command.Result{Text: texts[r.Voice]}, u.save(r)
}

// speak follows a final reply with a voice note, if /voice asks for one. fresh is the first message that has just been delivered.
func (l *lane) speak(messages []chat.Message, fresh int) {
	for i := fresh; i < len(messages) && l.route.Voice != ""; i++ {
		m := messages[i]
		if prompt, _ := latestPrompt(messages[:i]); m.Role != chat.Assistant || m.Kind != "" || len(m.Calls) > 0 || l.route.Voice == "on" && !prompt.Spoken {
			continue
		}
		text, _ := post.TakeMedia(l.outgoing(m.Text))
		letter := post.Letter{Place: l.place()}
		l.tasks.Go(func() {
			if path, err := l.record(text); err != nil && l.ctx.Err() == nil {
				l.check(l.say(letter.Place, l.explain(err)))
			} else if path != "" {
				letter.Files = []string{path}
				l.check(l.post(letter))
			}
		})
	}
}

// record returns no path for a text that has nothing to be said.
func (g *gateway) record(markdown string) (path string, err error) {
	const longest, kept = 4000, 48 * time.Hour // what every voice takes; longer than a letter is tried
	var reader prose.Reader
	text := []rune(strings.Join(append(reader.Add(markdown), reader.End()...), " "))
	if len(text) == 0 {
		return "", nil
	}
	extension, data, err := g.Speech().RecordNote(g.ctx, string(text[:min(len(text), longest)]))
	if err != nil {
		return "", err
	}
	dir := g.Home.Path("cache", "voice-notes")
	old, _ := os.ReadDir(dir)
	for _, entry := range old {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > kept {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next note tries again
		}
	}
	path = filepath.Join(dir, "reply-"+strings.ToLower(rand.Text()[:8])+extension)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, data, 0o600)
}
