//go:build linux

package window

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/xpty"

	"hermes/backend/voice/pcm"
	"hermes/e2e/modelserver"
	"hermes/e2e/room"
)

const sphinx = "pocketsphinx_continuous -logfn /dev/null -infile"

// inRoom gives the desk a microphone and a speaker.
func (d *desk) inRoom() *room.Room {
	server := room.Start(d)
	d.env = append(d.env, "PULSE_SERVER="+server.Address)
	return server.Room(d, "study")
}

// lastAsked waits for the model's nth request, and returns what it ends with.
func (d *desk) lastAsked(n int) string {
	d.Helper()
	d.until("the model is asked", func() bool { return len(d.turnRequests()) >= n })
	messages := d.turnRequests()[n-1].Messages
	return messages[len(messages)-1].Text
}

// untilQuiet waits for the speaker to have played more than it had, and to have stopped. It returns how much that is in all.
func (d *desk) untilQuiet(r *room.Room, had time.Duration) (played time.Duration) {
	d.Helper()
	d.until("the speaker has spoken", func() bool {
		played = r.Played().Duration()
		time.Sleep(time.Second)
		return played > had && r.Played().Duration() == played
	})
	return played
}

func TestHeyHermesWithTheWindowHidden(t *testing.T) {
	d := newDesk(t).logIn()
	r := d.inRoom()
	settings := fmt.Sprintf("wake_word: {enabled: true}\nstt: {command: '%s {input_path}'}\n", sphinx)
	d.configure(".hermes", settings)
	d.startPanel()
	d.start(d.app("--hidden"))
	d.until("it listens", r.InUse)

	d.model.Script(modelserver.Step{Text: "It is nearly noon, and a fine day. Would you like anything else?"})
	r.Say("Hey Hermes, what time is it?")
	if asked := d.lastAsked(1); !strings.Contains(asked, "what time is it") {
		t.Errorf("the model was asked %q", asked)
	}
	played := d.untilQuiet(r, 3*time.Second) // in the system's voice

	// The recogniser cannot follow that voice, so the second reply has another.
	d.configure(".hermes", settings+"tts: {provider: flite, flite: {command: 'flite -voice rms -f {input_path} -o {output_path}'}}\n")
	d.model.Script(modelserver.Step{Text: "The **weather** is good today.\n```\nnever say this\n```"})
	r.Say("Hey Hermes.")
	played = d.untilQuiet(r, played) // the chime
	r.Say("Tell me about the weather.")
	if asked := d.lastAsked(2); !strings.HasPrefix(asked, "tell me about the weather") {
		t.Errorf("the model was asked %q", asked)
	}
	d.untilQuiet(r, played+time.Second)
	reply := r.Played()
	reply.Samples = reply.Samples[pcm.Count(played):]
	file := filepath.Join(d.home, "reply.wav")
	if err := os.WriteFile(file, reply.WAV(), 0o600); err != nil {
		t.Fatal(err)
	}
	heard, err := d.command("sh", "-c", sphinx+" ../reply.wav").Output()
	if strings.TrimSpace(string(heard)) != "the weather is good today" {
		t.Errorf("the speaker said %q, %v", heard, err)
	}
	if d.shown() {
		t.Error("the window has come up")
	}
}

func TestDictationByKey(t *testing.T) {
	d := newDesk(t)
	r := d.inRoom()
	d.launch(fmt.Sprintf("stt: {command: '%s {input_path}'}\nvoice: {auto_tts: true}\n", sphinx))
	d.run("xdotool", "type", "Typed:")
	d.run("xdotool", "keydown", "ctrl+shift+space")
	d.until("it records", r.InUse)
	r.Say("Open the window.")
	d.run("xdotool", "keyup", "space", "keyup", "ctrl+shift")
	d.until("the words are in the draft", func() bool {
		log, _ := os.ReadFile(filepath.Join(d.home, ".hermes", "hermes.db-wal"))
		return strings.Contains(string(log), "Typed: open the window")
	})

	d.model.Script(modelserver.Step{Text: strings.Repeat("This would go on for minutes. ", 100)})
	d.press("Return")
	if asked := d.lastAsked(1); asked != "Typed: open the window" || r.InUse() {
		t.Errorf("the model was asked %q; the microphone is in use: %v", asked, r.InUse())
	}
	d.until("it reads the reply", func() bool { return r.Played().Duration() > time.Second })
	d.press("x")
	d.untilQuiet(r, 0)
}

func TestDictatingInTheTerminal(t *testing.T) {
	d := newDesk(t)
	r := d.inRoom()
	d.configure(".hermes", fmt.Sprintf("stt: {command: '%s {input_path}'}\n", sphinx))
	pty, err := xpty.NewPty(80, 24)
	if err != nil {
		t.Fatal(err)
	}
	defer pty.Close()
	chat := d.command(os.Getenv("HERMES_APP"))
	if err := pty.Start(chat); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = chat.Process.Kill(), chat.Wait() }()
	printed := bufio.NewReader(pty)
	shows := func(word string) {
		defer time.AfterFunc(time.Minute, func() { pty.Close() }).Stop()
		for text := ""; !strings.Contains(text, word); {
			next, _, err := printed.ReadRune()
			if text += string(next); err != nil {
				t.Fatalf("the terminal never showed %q in %q", word, text)
			}
		}
	}
	const ctrlB = "\x02"
	shows("Ask anything")
	fmt.Fprint(pty, ctrlB)
	d.until("it listens", r.InUse)
	r.Say("Tell me about the weather.")
	fmt.Fprint(pty, ctrlB)
	shows("weather")
	d.model.Script(modelserver.Step{Text: "Fine."})
	fmt.Fprint(pty, "\r")
	if asked := d.lastAsked(1); !strings.Contains(asked, "about the weather") {
		t.Errorf("the model was asked %q", asked)
	}
}
