package engine

import (
	"strings"
	"testing"

	"hermes/backend/chat"
)

func verdict(text string) step { return step{When: "works towards a goal", Text: text} }

func TestAGoalGoesOnUntilItIsReached(t *testing.T) {
	u := newUser(t, "auxiliary: {goal_judge: {model: other-model}}")
	u.has(u.refused("/subgoal be tidy"), "no goal")
	u.hold("/goal make it blue", step{}, verdict("CONTINUE: it is still red."), run("echo blue"), say("Now it is."), verdict("DONE. It printed blue."))
	u.enter("/subgoal drop this")
	u.enter("/subgoal and tidy")
	u.has(u.refused("/subgoal remove 3"), "no subgoal")
	u.enter("/subgoal remove 1")
	u.model.Release()

	g := u.idle().Chat.Goal
	u.equal(g.Status, chat.Reached)
	u.equal(g.Reason, "It printed blue.")
	u.has(u.sent(), "turn 2 of 20", "make it blue", "1. and tidy", "it is still red.")
	judge := u.requestWith("The goal: ")
	u.has(judge.Model+judge.UserText(), "other-model", "make it blue", "1. and tidy")
	u.turn("thanks", say("Welcome."))
	u.equal(u.chat.State().Chat.Goal.Turns, 2)
}

func TestAGoalPausesAtItsBudgetAndSurvivesResume(t *testing.T) {
	u := newUser(t, "goals: {max_turns: 2}")
	more := verdict("CONTINUE")
	u.turn("/goal count for ever", say("1"), more, say("2"), more)
	u.has(u.enter("/goal").Text, "count for ever", "paused", "2 turns")

	u = u.elsewhere(Terminal())
	u.turn("/goal resume", say("3"), step{When: "works towards a goal", Status: 401, Error: "no such key"})
	u.has(u.enter("/goal status").Text, "paused", "could not be judged")
	u.hold("/goal resume", step{})
	u.must(u.chat.Stop())
	u.has(u.idle().Chat.Goal.Reason, "You stopped it")
	u.enter("/goal clear")
	u.has(u.refused("/goal resume"), "no goal")
}

func TestARealMessageGoesBeforeAGoalAndAHeartbeat(t *testing.T) {
	u := newUser(t, "")
	u.hold("/goal make it blue", step{}, say("It is noon."), verdict("CONTINUE"), say("Blue."), verdict("DONE"), say("All is well."))
	u.has(u.enter("/hb every 1h look around").Text, "Every 1h: look around")
	beaten := make(chan struct{})
	go func() {
		defer close(beaten)
		u.worker().beat(t.Context(), chat.Message{Role: chat.User, Text: "look around"})
	}()
	u.enter("/queue what time is it?")
	u.model.Release()
	<-beaten
	u.says("All is well.")
	u.has(u.stored(), "make it blue", "what time is it?", "It is noon.", "Going on with", "Blue.", "user: look around")
	u.equal(strings.Count(u.stored(), "Going on with"), 1)

	u.has(u.enter("/heartbeat pause").Text, "paused")
	u.has(u.refused("/heartbeat every 5s look"), "from a minute")
	u.enter("/heartbeat clear")
	u.equal(u.chat.State().Activity.Heartbeat == nil, true)
}

func TestBeatsThatFailDoNotPileUp(t *testing.T) {
	u := newUser(t, "spending: {per_day: $5}")
	beat := func() { u.worker().beat(t.Context(), chat.Message{Role: chat.User, Text: "look around"}) }
	for range 3 {
		beat()
		u.until("it has failed", func(s chat.State) bool { return s.Activity.Failure != nil })
	}
	u.enter("/cap day none")
	u.model.Script(say("All is well."))
	beat()
	u.equal(len(u.says("All is well.").Messages), 2)
}
