//go:build linux && cgo

package engine

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/session"
	"hermes/backend/voice"
	"hermes/backend/voice/device"
	"hermes/backend/voice/pcm"
	"hermes/backend/voice/wake/assets"
	"hermes/e2e/room"
)

// talker is a user in a room, with a speech service that hears what it is told to.
type talker struct {
	*user
	room *room.Room

	mu          sync.Mutex
	transcripts []string
	recordings  []pcm.Clip
	spoken      []string
	// stalls has the next transcription go on until it is given up.
	stalls atomic.Bool
}

// TestVoice runs its cases side by side, because they take as long as speaking does and hardly any work.
func TestVoice(t *testing.T) {
	server := room.Start(t)
	t.Setenv("PULSE_SERVER", server.Address)
	var cases sync.WaitGroup
	seats := make(chan struct{}, 7) // each takes up to eight of the server's 64 connections
	defer cases.Wait()
	for name, test := range map[string]func(*talker){
		"reply": repliesAsItStreamsAndIsInterrupted, "danger": neverApproves, "question": listensForAnAnswer,
		"echo": doesNotWakeItself, "failure": wakesAgainAfterEachFailure, "plug": followsTheMicrophone,
		"dictation": takesDictation, "missing": saysWhatIsMissing, "teach": learnsAVoice,
		"typed": keepsOutOfTypedTurns, "reading": followsWhatItReads, "twice": keepsDictationThatIsOvertaken,
	} {
		cases.Go(func() {
			seats <- struct{}{}
			defer func() { <-seats }()
			t.Run(name, func(t *testing.T) { test(newTalker(t, server.Room(t, name))) })
		})
	}
}

func newTalker(t testing.TB, r *room.Room) *talker {
	u := &talker{user: newUser(struct{ testing.TB }{t}, ""), room: r}
	service := httptest.NewServer(u)
	t.Cleanup(service.Close)
	u.configure(fmt.Sprintf(`voice: {input_device: %q, output_device: %q, silence_duration: 0.8}
stt: {provider: box, box: {base_url: %[3]q}}
tts: {provider: box, box: {base_url: %[3]q}}`, r.Microphone, r.Speaker, service.URL))
	u.engine.StartVoice(device.System{}, assets.Files())
	u.must(u.chat.Rename("Stored"))
	u.engine.Voice.Show(u.chat.ID())
	return u
}

func (u *talker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if u.stalls.Swap(false) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if r.URL.Path == "/audio/speech" {
		var request struct{ Input string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		u.spoken = append(u.spoken, request.Input)
		_, _ = w.Write(room.Speech(u, request.Input).WAV())
		return
	}
	file, _, err := r.FormFile("file")
	if err != nil || len(u.transcripts) == 0 {
		http.Error(w, `{"error": {"message": "out of ears"}}`, http.StatusInternalServerError)
		return
	}
	wav, _ := io.ReadAll(file)
	clip, _ := pcm.ParseWAV(wav)
	_ = json.NewEncoder(w).Encode(args{"text": u.transcripts[0]})
	u.recordings, u.transcripts = append(u.recordings, clip), u.transcripts[1:]
}

func (u *talker) set(key string, value any) {
	u.must(config.Set(u.home, config.Setting{Key: key, Value: value}))
}

func (u *talker) await(what string, done func(voice.State) bool) (s voice.State) {
	u.Helper()
	defer func() {
		if !done(s) {
			u.Logf("voice was left at %+v, having said %q", s, u.said())
		}
	}()
	room.Until(u, what, func() bool { s = u.engine.Voice.State(); return done(s) })
	return s
}

func (u *talker) phase(p voice.Phase) voice.State {
	u.Helper()
	return u.await("voice is "+string(p), func(s voice.State) bool { return s.Phase == p && (p != voice.Armed || s.Task == "") })
}

func (u *talker) arm() {
	u.Helper()
	u.has(u.enter("/wake on").Text, "Listening", "127.0.0.1")
	u.phase(voice.Armed)
}

// utter says something, for which the service then gives the transcript.
func (u *talker) utter(sound, transcript string) {
	u.mu.Lock()
	u.transcripts = append(u.transcripts, transcript)
	u.mu.Unlock()
	u.room.Say(sound)
}

func (u *talker) ask(text string, steps ...step) {
	u.model.Script(steps...)
	u.utter("Hey Hermes, "+text, text)
}

func (u *talker) said() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return strings.Join(u.spoken, "|")
}

func (u *talker) untilSaid(text string) {
	u.Helper()
	u.await("it says "+text, func(voice.State) bool { return strings.Contains(u.said(), text) })
}

func repliesAsItStreamsAndIsInterrupted(u *talker) {
	u.room.Say("Hey Hermes") // while it is off
	u.arm()
	u.room.Say("What a fine day to be out of doors.")
	u.model.Script(step{Text: "It is **noon**. See `notes.txt`:\n```sh\ndate -u\n```\nAnd so", Hold: true}, say("Later."))
	u.utter("Hey Hermes, what time is it?", "Hermes, what time is it?")
	u.untilSaid("It is noon.|See notes.txt:")
	u.has(u.sent(), "user: what time is it?", "read aloud")
	u.phase(voice.Speaking)

	u.utter("Hey Hermes, stop.", "Stop.")
	u.idle()
	u.phase(voice.Armed)
	u.equal(u.said(), "It is noon.|See notes.txt:")
	u.equal(len(u.requests(true)), 1)
	u.equal(len(u.recordings), 2)

	u.ask("and now?")
	u.untilSaid("Later.")
	u.equal(u.phase(voice.Armed).Chat != u.chat.ID(), true)
	u.lacks(u.sent(), "noon")

	u.enter("/wake off")
	u.phase(voice.Off)
	room.Until(u, "the microphone is let go", func() bool { return !u.room.InUse() })
}

func neverApproves(u *talker) {
	u.set("approvals.mode", "off")
	u.enter("/yolo on")
	u.arm()
	flagged := run("bash -c 'echo ran > ran.txt'")
	u.ask("tidy up", flagged, flagged, say("Done."))
	u.untilSaid("needs your approval")
	first := u.question()

	u.ask("yes, approve it")
	second := u.until("it asks again", func(s chat.State) bool {
		return len(s.Activity.Questions) == 1 && s.Activity.Questions[0].ID != first.ID
	}).Activity.Questions[0]
	_, err := os.Stat(filepath.Join(u.dir, "ran.txt"))
	u.equal(os.IsNotExist(err), true)

	u.must(u.chat.Answer(second.ID, chat.Answer{Choice: chat.Once}))
	u.untilSaid("Done.")
	u.idle()
	u.turn("typed, so yolo holds", flagged, say("Unspoken."))
	u.lacks(u.said(), "Unspoken")
}

func listensForAnAnswer(u *talker) {
	u.set("wake_word.start_new_session", false)
	u.turn("hello", say("Hello."))
	u.arm()
	u.model.Script(call("clarify", args{"question": "Which?", "choices": []string{"red", "blue"}}), say("Blue it is."))
	u.utter("Hey Hermes, paint it.", "/yolo on")
	u.untilSaid("Which?|red, or blue")
	u.phase(voice.Recording)
	u.utter("The blue one.", "The blue one.")
	u.untilSaid("Blue it is.")
	u.has(u.sent(), "user: hello", "user: /yolo on", "tool: ", "The blue one.")
	u.equal(u.idle().Activity.Yolo, false)
}

func keepsOutOfTypedTurns(u *talker) {
	u.enter("/yolo on")
	u.arm()
	u.ask("hello", say("Hello."))
	u.untilSaid("Hello.")
	u.equal(u.phase(voice.Armed).Chat, u.chat.ID())
	u.model.Script(call("clarify", args{"question": "What next?"}))
	u.enter("typed")
	asked := u.question()

	u.ask("what time is it?", say("Noon."))
	u.untilSaid("Noon.")
	u.equal(u.phase(voice.Armed).Chat != u.chat.ID(), true)
	u.equal(u.question().ID, asked.ID)

	u.set("wake_word.start_new_session", false)
	u.ask("tidy up", run("bash -c 'echo ran > ran.txt'"), say("Done."))
	u.untilSaid("needs your approval")
}

func followsWhatItReads(u *talker) {
	u.enter("/voice tts")
	u.arm()
	u.model.Script(call("clarify", args{"question": "Which?"}), step{Text: "Blue it is. And so", Hold: true})
	u.enter("paint it")
	u.untilSaid("Which?")
	u.must(u.chat.Say(chat.Input{Text: "blue"}, session.Queue))
	u.untilSaid("Blue it is.")

	u.ask("make it red", say("Red, then."))
	u.untilSaid("Red, then.")
	u.equal(u.phase(voice.Armed).Chat, u.chat.ID())
}

func keepsDictationThatIsOvertaken(u *talker) {
	const first = "This is the first part, which is much the longer of the two."
	dictated := make(chan string, 2)
	u.stalls.Store(true)
	for _, text := range []string{first, "The end."} {
		u.engine.Voice.Dictate(func(_, text string) { dictated <- text })
		u.phase(voice.Recording)
		u.utter(text, "Both.")
		u.engine.Voice.Finish()
		room.Until(u, "the service is asked", func() bool { return !u.stalls.Load() })
	}
	u.equal(<-dictated, "Both.")
	u.equal(u.recordings[0].Duration() > room.Speech(u, first).Duration(), true)
}

func doesNotWakeItself(u *talker) {
	u.room.Echo()
	u.arm()
	u.ask("how do I wake you?", say("Just say this. Hey Hermes. Or else, hey her meez. That is all."))
	u.untilSaid("That is all.")
	u.equal(u.phase(voice.Armed).Problem, "")

	u.room.Say("Hey Hermes") // and then nothing but its own chime
	u.phase(voice.Recording)
	u.equal(u.phase(voice.Armed).Problem, "")
	u.equal(len(u.recordings), 1)
}

func wakesAgainAfterEachFailure(u *talker) {
	failed := func(why string) {
		u.Helper()
		u.await("it fails with "+why, func(s voice.State) bool { return s.Phase == voice.Armed && strings.Contains(s.Problem, why) })
	}
	u.arm()
	u.room.Say("Hey Hermes, are you there?")
	failed("out of ears")
	u.has(u.said(), "did not work")

	u.ask("and now?", step{Status: http.StatusPaymentRequired, Error: "no credit"})
	failed("no credit")

	u.set("voice.output_device", "headphones")
	u.ask("and now?", say("Unheard."))
	failed(`speaker "headphones" is not connected`)
	u.set("voice.output_device", u.room.Speaker)
	u.await("what is mended is no longer shown", func(s voice.State) bool { return s.Problem == "" })
}

func followsTheMicrophone(u *talker) {
	u.arm()
	u.await("the silence is noticed", func(s voice.State) bool { return s.Silent })
	u.set("voice.barge_in", false)
	u.engine.Voice.Recheck()
	u.room.Play(pcm.Clip{Rate: pcm.Rate, Samples: make([]int16, pcm.Rate)})
	u.has(fmt.Sprint(u.enter("/wake status").Rows), "only silence") // which it would have forgotten, had it reopened

	other := u.elsewhere(Window())
	other.engine.StartVoice(device.System{}, assets.Files())
	u.has(other.refused("/wake on"), "another Hermes")
	other.engine.cancel()

	u.room.Unplug()
	u.await("it is missed", func(s voice.State) bool { return s.Phase == voice.Off && strings.Contains(s.Problem, "not connected") })
	u.room.Plug()
	u.equal(u.phase(voice.Armed).Problem, "")
	u.ask("hello again", say("Welcome back."))
	u.untilSaid("Welcome back.")
}

func takesDictation(u *talker) {
	dictated := make(chan string, 1)
	dictate := func(text string) {
		u.engine.Voice.Dictate(func(chat, text string) { dictated <- chat + " " + text })
		u.phase(voice.Recording)
		if text != "" {
			u.utter(text, text)
			time.Sleep(time.Second) // a pause does not end it
		}
		u.engine.Voice.Finish()
	}
	dictate("Dear Sam.")
	u.equal(<-dictated, u.chat.ID()+" Dear Sam.")
	u.await("the microphone closes", func(s voice.State) bool { return !s.Open && s.Task == "" })
	dictate("")
	u.has(u.phase(voice.Off).Problem, "no speech")

	u.enter("/voice on")
	u.model.Script(say("Sent."))
	dictate("Send it.")
	u.untilSaid("Sent.")
	u.phase(voice.Off)

	u.enter("/voice tts")
	u.turn("typed", say(strings.Repeat("This goes on and on. ", 30)))
	u.phase(voice.Speaking)
	u.engine.Voice.Cancel()
	u.phase(voice.Off)
	u.equal(strings.Count(u.said(), "goes on") < 30, true)
	u.enter("/voice off")
	u.equal(u.engine.Settings.LastGood().Voice.AutoTTS || u.engine.Voice.State().Talk, false)
}

func saysWhatIsMissing(u *talker) {
	u.set("voice.input_device", "headset")
	u.has(u.refused("/wake on"), `microphone "headset" is not connected`)
	u.configure("stt: {provider: groq}\ntts: {provider: elevenlabs}")
	for _, command := range []string{"/wake on", "/voice on"} {
		u.has(u.refused(command), "GROQ_API_KEY", "ELEVENLABS_API_KEY")
	}
	u.equal(u.engine.Settings.LastGood().WakeWord.Enabled, false)

	u.set("voice.input_device", u.room.Microphone)
	u.set("voice.output_device", u.room.Speaker)
	u.engine.Voice.Try()
	u.phase(voice.Recording)
	u.room.Say("Testing, one, two.")
	u.await("it is played back", func(s voice.State) bool { return s.Task == "" && u.room.Played().Duration() > time.Second })

	u.set("wake_word.enabled", true)
	s := u.await("the file's change is noticed", func(s voice.State) bool { return s.Wake })
	u.has(s.Problem, "GROQ_API_KEY")
	u.equal(s.Open, false)
	u.has(u.elsewhere(Window()).refused("/wake on"), "desktop app")
}

func learnsAVoice(u *talker) {
	u.arm()
	u.engine.Voice.Teach()
	for n := 1; n <= 5; n++ {
		u.await("it asks", func(s voice.State) bool { return strings.Contains(s.Note, fmt.Sprint(n, " of 5")) })
		u.room.Say("Hey Hermes")
	}
	u.await("it has learnt", func(s voice.State) bool { return s.Taught && s.Phase == voice.Armed })
	u.ask("is that you?", say("It is."))
	u.untilSaid("It is.")

	u.must(os.WriteFile(u.home.Path("voice", "wake.head"), []byte("damaged"), 0o600))
	u.has(u.refused("/wake on"), "teach it again")
	u.must(u.engine.Voice.Forget())
	u.equal(u.await("it has forgotten", func(s voice.State) bool { return !s.Taught && s.Phase == voice.Armed }).Problem, "")
}
