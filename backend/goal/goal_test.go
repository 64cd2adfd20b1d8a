package goal

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"hermes/backend/chat"
)

func TestVerdictsAsModelsWriteThem(t *testing.T) {
	for reply, want := range map[string]chat.GoalStatus{
		"DONE": chat.Reached, "**Done** – it passes.": chat.Reached, "\n`DONE`: yes": chat.Reached,
		"CONTINUE: not done": chat.Pursued, "continue.": chat.Pursued,
		"BLOCKED, it needs a key": chat.Paused, "Not DONE": chat.Paused, "": chat.Paused,
		`{"done": false}`: chat.Paused, "Done? Not yet.": chat.Paused, "done: False": chat.Paused, "**Done:** No.": chat.Paused,
		"DONE: no test fails.": chat.Reached,
	} {
		if got := Judged(chat.Goal{Status: chat.Pursued, MaxTurns: 5}, reply); got.Status != want || got.Turns != 1 {
			t.Errorf("%q gave %+v", reply, got)
		}
	}
}

func TestHeartbeatIntervals(t *testing.T) {
	for text, want := range map[string]string{"every 10m look": "10m", "Every 90 seconds look": "90s", "1.5h look": "90m", "every 24 hours\nlook": "1d"} {
		if h, err := ParseHeartbeat(text); err != nil || h.Interval() != want || h.Prompt != "look" {
			t.Errorf("%q gave %+v, %v", text, h, err)
		}
	}
	for _, text := range []string{"every 59s look", "every 10m", "every 10 look", "every 2 months look", "every 99999999999999999999d look"} {
		if h, err := ParseHeartbeat(text); err == nil {
			t.Errorf("%q gave %+v", text, h)
		}
	}
}

func TestMissedBeatsBecomeOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 13*time.Minute+time.Second)
		defer cancel()
		start, minutes := time.Now(), []float64(nil)
		Beat(ctx, chat.Heartbeat{Seconds: 60}, func() {
			if len(minutes) == 1 {
				time.Sleep(10 * time.Minute) // the chat is busy
			}
			minutes = append(minutes, time.Since(start).Minutes())
		})
		if !slices.Equal(minutes, []float64{1, 12, 13}) {
			t.Errorf("it beat at the minutes %v", minutes)
		}
	})
}
