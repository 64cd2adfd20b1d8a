package main

import (
	"io"
	"testing"
)

func TestTargets(t *testing.T) {
	peer := []sample{{100, 50_000}}
	for ours, met := range map[sample]bool{{69, 999}: true, {71, 999}: false, {69, 1000}: false} {
		if err := report(io.Discard, []sample{ours}, peer); (err == nil) != met {
			t.Errorf("%+v gave %v", ours, err)
		}
	}
}

func TestAClickCountsOnlyIfItsReplyNamesTheResult(t *testing.T) {
	if checkReply(0, "Shipped order 2.") != nil || checkReply(0, "Shipped order 28.") == nil {
		t.Error("the reply is misjudged")
	}
}
