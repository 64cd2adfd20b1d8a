package main

import (
	"strings"
	"testing"
	"time"

	"hermes/e2e/modelserver"
)

func measured(shot, step time.Duration, mebibytes int64) *agent {
	return &agent{shots: []sample{{wall: shot}}, tasks: []sample{{gaps: []time.Duration{step}, peak: mebibytes << 20}}}
}

func TestTargets(t *testing.T) {
	peer := measured(100, 100, 100)
	for name, c := range map[string]struct {
		hermes, peer            *agent
		met, missed, unmeasured int
	}{
		"all met":       {measured(49, 24, 44), peer, 3, 0, 0},
		"all missed":    {measured(51, 26, 45), peer, 0, 3, 0},
		"without peers": {measured(51, 26, 44), &agent{}, 1, 0, 2},
	} {
		var out strings.Builder
		err := checkTargets(&out, c.hermes, c.peer, c.peer)
		count := func(verdict string) int { return strings.Count(out.String(), ": "+verdict) }
		if count("met") != c.met || count("MISSED") != c.missed || count("not measured") != c.unmeasured || (err != nil) != (c.missed > 0) {
			t.Errorf("%s gave %v after:\n%s", name, err, &out)
		}
	}
}

func TestARunCountsOnlyIfItsCommandsRan(t *testing.T) {
	ending := func(text string) modelserver.Request {
		return modelserver.Request{Tools: []string{"shell"}, Messages: []modelserver.Message{{Text: text}}}
	}
	for name, c := range map[string]struct {
		requests []modelserver.Request
		counts   bool
	}{
		"a step and a title": {[]modelserver.Request{ending("Do it."), {}, ending("step 0")}, true},
		"a refused command":  {[]modelserver.Request{ending("Do it."), ending("not allowed: echo 'step' 0")}, false},
		"an early end":       {[]modelserver.Request{ending("Do it.")}, false},
	} {
		if err := new(sample).addRequests(c.requests, 1); (err == nil) != c.counts {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
