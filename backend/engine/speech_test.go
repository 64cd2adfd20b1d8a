package engine

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/voice/pcm"
)

func TestTextToSpeech(t *testing.T) {
	if _, err := exec.LookPath("espeak-ng"); err != nil {
		t.Skip("espeak-ng is not installed; run make test")
	}
	u := newUser(t, "")
	speak := func(a args) string {
		u.turn("record it", call("text_to_speech", a), say("Done."))
		messages := u.lastRequest().Messages
		return messages[len(messages)-1].Text
	}
	u.has(speak(args{"text": "Good morning."}), `"media_tag":"MEDIA:`+filepath.Join(userHome(), "voice-memos"))
	u.has(speak(args{"text": "Good morning.", "output_path": "out/hello.mp3", "speed": 1.5}), filepath.Join(u.dir, "out", "hello.wav"))
	wav, err := os.ReadFile(filepath.Join(u.dir, "out", "hello.wav"))
	u.must(err)
	clip, err := pcm.ParseWAV(wav)
	u.equal(err == nil && pcm.Peak(clip.Samples) > 0.1, true)
	made, err := u.engine.Artifacts(t.Context(), chat.FileArtifact, "hello", 9)
	u.equal(err == nil && len(made) == 1, true)

	u.has(speak(args{"text": "Again.", "output_path": "out/hello.ogg"}), "is there already")
	u.has(speak(args{"text": strings.Repeat("long ", 1000)}), "1 to 4000")
	u.has(speak(args{"text": "Hi", "speed": 9}), "0.25 to 4")
	u.has(speak(args{"text": "Hi", "provider": "elevenlabs"}), "ELEVENLABS_API_KEY")

	u.must(config.SetEnv(u.home, "ELEVENLABS_API_KEY", "withheld"))
	u.configure("tts: {provider: piper}")
	u.turn("look", run("env"), say("Seen."))
	u.lacks(u.sent(), "withheld")
	for _, status := range u.engine.Tools() {
		if status.Name == "text_to_speech" {
			u.has(status.Reason, "tts.piper.voice")
		}
	}
}
