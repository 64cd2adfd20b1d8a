package platform_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hermes/e2e/botserver"
)

// hears fails unless these texts come next, and nothing else before a message that is said now.
func (r *rig) hears(texts ...string) {
	r.Helper()
	last := newKey()
	r.Say(r.by(botserver.Post{Text: last}))
	for _, want := range append(texts, last) {
		if in := r.heard(); in.Text != want {
			r.Fatalf("heard %+v, want %s", in, want)
		}
	}
}

// forgetKeys is the gateway's two weeks passing.
func (r *rig) forgetKeys() {
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.seen)
}

func TestAFirstDirectChatArrivesAfterALongAbsence(t *testing.T) {
	each(t, func(r *rig) {
		r.listen().stop()
		r.Expire()
		var texts []string
		for i := range 110 {
			texts = append(texts, strconv.Itoa(i))
			r.Say(r.by(botserver.Post{Text: texts[i]}))
		}
		if r.name != "signal" { // whose daemon may not have noticed yet that nobody listens
			r.Forget()
		}
		r.connect(nil)
		r.listen()
		r.hears(texts...)
	})
}

func TestWhatADirectChatHeldBeforeTheFirstStartIsLeft(t *testing.T) {
	each(t, func(r *rig) {
		r.listen().stop() // another program, which has had it
		r.Say(r.by(botserver.Post{Text: "long ago"}))
		if r.name != "signal" {
			r.Forget()
		}
		time.Sleep(2 * time.Millisecond)
		r.must(r.SetCursor(""))
		for range 2 {
			r.listen().stop()
		}
		r.listen()
		r.hears()
	}, "discord", "slack", "signal", "mattermost")
}

func TestSlackReadsOnInAThreadAndWaitsOutALimit(t *testing.T) {
	each(t, func(r *rig) {
		first := r.listen()
		root := r.hear(botserver.Post{Group: "team", Mention: true, Text: "plan a trip"})
		r.hears()
		first.stop()
		r.Say(r.by(botserver.Post{Group: "team", Thread: root.ID, Text: "to Rome"}))
		r.Say(r.by(botserver.Post{File: &botserver.File{Name: "audio_message.webm", Voice: true}}))
		r.Forget()
		r.Fail(http.StatusTooManyRequests, 1)
		second := r.listen()
		if in := r.heard(); in.Text != "to Rome" || in.Place != root.Place {
			r.Errorf("heard %+v", in)
		}
		if in := r.heard(); len(in.Files) != 1 || !in.Files[0].Voice {
			r.Errorf("heard %+v", in)
		}
		second.stop()
		r.forgetKeys()
		r.listen()
		r.hears()
	}, "slack")
}

func TestSignalGivesAgainWhatItTookForAListenerThatHadGone(t *testing.T) {
	each(t, func(r *rig) {
		for _, text := range []string{"before any event", "after one"} {
			r.listen().stop()
			r.Say(r.by(botserver.Post{Text: text}))
			second := r.listen()
			r.hears(text)
			second.stop()
		}
		r.Forget()
		r.must(r.SetCursor(`{"Event":"0-1"}`))
		r.Say(r.by(botserver.Post{Text: "after its restart"}))
		r.listen()
		r.hears("after its restart")
	}, "signal")
}

// datedSignal returns the file that an old daemon prints to.
func (r *rig) datedSignal() string {
	path := filepath.Join(r.TempDir(), "received.jsonl")
	r.must(os.WriteFile(path, nil, 0o600))
	r.DateSignal(path)
	r.connect(map[string]string{"SIGNAL_OUTPUT_FILE": path})
	return path
}

func TestAnOldSignalDaemonsOutputHasWhatItDropped(t *testing.T) {
	each(t, func(r *rig) {
		path := r.datedSignal()
		line := func(account, text string) string {
			return `{"account":"` + account + `","envelope":{"sourceNumber":"+15550000042","dataMessage":{"timestamp":` + strconv.Itoa(len(text)) + `,"message":"` + text + `"}}}`
		}
		add := func(text string) {
			f, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
			r.must(err)
			_, err = f.WriteString(text)
			r.must(errors.Join(err, f.Close()))
		}
		add(line(botserver.SignalAccount, "before the first start") + "\n")
		r.listen().stop()
		r.Say(r.by(botserver.Post{Text: "dropped"}))
		whole := line(botserver.SignalAccount, "in halves")
		add("INFO  a line of its log\r\n\r\n" + line("+15550009999", "another account's") + "\r\n" + whole[:40])
		r.Forget()
		r.listen().stop()
		add(whole[40:] + "\r\n")
		r.listen()
		r.hears("dropped", "in halves")
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.skipped) != 1 || !strings.Contains(r.skipped[0], "-o json") {
			r.Errorf("the log has %q", r.skipped)
		}
	}, "signal")
}

func TestSignalsOutputCanBeCutOrEmptied(t *testing.T) {
	each(t, func(r *rig) {
		path := r.datedSignal()
		for _, keep := range []int{2, 0} {
			r.listen().stop()
			for _, text := range []string{"one", "two", "three"} {
				r.Say(r.by(botserver.Post{Text: text}))
			}
			time.Sleep(2 * time.Millisecond)
			first := r.listen()
			r.hears("one", "two", "three")
			first.stop()
			r.listen().stop()
			data, err := os.ReadFile(path)
			r.must(err)
			lines := slices.Collect(strings.Lines(string(data)))
			r.must(os.WriteFile(path, []byte(strings.Join(lines[1:][:keep], "")), 0o600))
			r.forgetKeys()
			long := strings.Repeat("so that the file is no shorter ", 100) + "than it was"
			r.Say(r.by(botserver.Post{Text: long}))
			second := r.listen()
			r.hears(long)
			second.stop()
		}
	}, "signal")
}

func TestAWrongPathForSignalsOutputIsNamed(t *testing.T) {
	each(t, func(r *rig) {
		for _, path := range []string{"received.jsonl", r.TempDir(), filepath.Join(r.TempDir(), "none")} {
			a, err := r.adapter(map[string]string{"SIGNAL_OUTPUT_FILE": path})
			if err == nil {
				err = a.Listen(r.ctx, r)
			}
			if !strings.Contains(err.Error(), "SIGNAL_OUTPUT_FILE") || len(r.ready) > 0 {
				r.Errorf("%s gave %v", path, err)
			}
		}
	}, "signal")
}

func TestDiscordReadsAgainAFirstMessageThatWasNotStored(t *testing.T) {
	each(t, func(r *rig) {
		first := r.listen()
		r.full.Store(true)
		r.Say(r.by(botserver.Post{Text: "hello"}))
		if err := first.result(); !errors.Is(err, errFull) {
			r.Fatal("Listen ended with ", err)
		}
		r.full.Store(false)
		if r.listen(); r.heard().Text != "hello" {
			r.Error("it was lost")
		}
	}, "discord")
}

func TestAFirstMentionInAChannelArrivesAfterAnAbsence(t *testing.T) {
	each(t, func(r *rig) {
		r.Say(r.by(botserver.Post{Group: "team", Mention: true, Text: "before the first start"}))
		r.Forget()
		r.listen().stop()
		r.Expire()
		root := r.Say(r.by(botserver.Post{Group: "team", Mention: true, Text: "in the channel"}))
		r.Say(r.by(botserver.Post{Group: "team", Mention: true, Thread: root, Text: "in a thread"}))
		r.Forget()
		r.connect(nil)
		r.listen()
		for _, want := range []string{"in the channel", "in a thread"} {
			if in := r.heard(); in.Text != want || !in.Mentioned {
				r.Errorf("heard %+v, want %s", in, want)
			}
		}
	}, "discord", "slack", "mattermost")
}

func TestDiscordLeavesAloneThePastOfAServerThatItHasJoined(t *testing.T) {
	each(t, func(r *rig) {
		r.listen().stop()
		r.Expire()
		r.Say(r.by(botserver.Post{Group: "team", Text: "long ago"}))
		r.listen()
		if in := r.hear(botserver.Post{Group: "team", Text: "now"}); in.Text != "now" {
			r.Errorf("heard %+v", in)
		}
	}, "discord")
}

func TestDiscordResumesASessionThatWasCutOff(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		r.Cut()
		if in := r.hear(botserver.Post{Text: "the first here"}); in.Text != "the first here" { // which only a replay brings
			r.Errorf("heard %+v", in)
		}
	}, "discord")
}
