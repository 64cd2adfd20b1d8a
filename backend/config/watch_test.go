package config

import (
	"context"
	"testing"
	"time"
)

func TestPollingNoticesEachEdit(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	home := homeWith(t, "", "")
	live, seen := NewLive(home), ""
	for range live.poll(ctx, time.Millisecond) {
		if seen = live.LastGood().Env("MARK"); seen == "xx" {
			return
		} else if err := SetEnv(home, "MARK", seen+"x"); err != nil {
			t.Fatal(err)
		}
	}
	t.Fatalf("nothing was announced after %q", seen)
}
