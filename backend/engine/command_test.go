package engine

import (
	"fmt"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

func (u *user) setting(key string) string {
	value, _ := u.engine.Settings.LastGood().Get(key)
	return fmt.Sprint(value)
}

func TestSlashHelp(t *testing.T) {
	u := newUser(t, "")
	all := fmt.Sprint(u.enter("/H").Rows)
	for name := range strings.FieldsSeq("new reset title retry undo stop queue steer busy model reasoning status usage approvals yolo help") {
		u.has(all, "/"+name)
	}
	u.equal(len(u.enter("/help COST").Rows), 2) // /usage and /insights
	u.has(u.enter("/help zebra").Text, "No command")
}

func TestAMistypedCommandReachesNeitherModelNorSettings(t *testing.T) {
	u := newUser(t, "")
	u.has(u.refused("/frobnicate"), "/help")
	for _, text := range []string{
		"/queue", "/steer  ", "/undo 3", "/retry twice", "/yolo maybe", "/busy never", "/approvals sometimes",
		"/reasoning hard --global", "/model a b", "/model --provider", "/model x --nope",
	} {
		u.has(u.refused(text), "usage: "+strings.Fields(text)[0])
	}
	u.has(u.refused("/undo"), "not sent anything")
	u.has(u.refused("/retry"), "not sent anything")
	u.has(u.refused(" \n"), "empty")
	u.equal(len(u.model.Requests()), 0)
	u.equal(u.setting("approvals.mode"), "smart")

	u.turn("/etc/hosts is what?", say("a file"))
	u.equal(u.sent(), "user: /etc/hosts is what?")
}

func TestSlashNewAndTitle(t *testing.T) {
	u := newUser(t, "")
	u.has(u.enter("/title").Text, "no title")
	u.equal(u.enter("/title  My \n Chat").Text, "Title: My Chat")
	u.turn("hi", say("hello"))
	for text, title := range map[string]string{"/new": "", "/reset now": "", "/NEW --yes Big Plan": "Big Plan"} {
		u.switchTo(u.enter(text).Open)
		state := u.chat.State()
		u.equal(fmt.Sprint(state.Chat.Title, state.Chat.Dir, state.Messages), title+u.dir+"[]")
	}
	list, err := u.engine.Sessions.List(10)
	u.must(err)
	u.equal(len(list), 2) // a chat with neither title nor message is not kept
}

func TestSlashUndoAndRetry(t *testing.T) {
	u := newUser(t, "")
	todo := func(text string) step { return call("todo", args{"todos": []args{{"content": text}}}) }
	u.turn("one", todo("kept"), say("1"))
	afterOne := u.stored()
	u.hold("two", todo("undone"), say("2"))
	u.enter("/steer a note")
	u.has(u.refused("/undo"), "a turn is running")
	u.has(u.refused("/retry"), "a turn is running")
	u.model.Release()
	u.idle()

	u.turn("/retry", call("todo", nil), say("again"))
	u.has(u.lastRequest().Last().Text, "kept")
	u.lacks(u.sent(), "undone")
	u.equal(u.enter("/undo").Compose.Text, "two\n\na note")
	u.equal(u.stored(), afterOne)
}

func TestSlashStop(t *testing.T) {
	u := newUser(t, "")
	u.equal(u.enter("/stop").Text, "Nothing was running.")
	u.turn("serve", call("terminal", args{"command": "sleep 600", "background": true, "notify_on_complete": true}), say("started"))
	u.hold("think", step{})
	u.has(u.enter("/stop").Text, "Background processes ended: 1")
	u.idle()
	u.turn("and?", call("process", args{"action": "list"}), say("gone"))
	u.lacks(u.lastRequest().Last().Text, `"running"`)
	u.lacks(u.stored(), "user/notice") // the user's own act must not wake the agent
}

func TestSlashQueueAndSteerStartATurnWhenIdle(t *testing.T) {
	u := newUser(t, "")
	u.turn("/q line one\n  line two", say("1"))
	u.turn("/steer three", say("2"))
	u.equal(u.stored(), "user: line one\n  line two\nassistant: 1\nuser: three\nassistant: 2")
}

func TestSlashBusyAndApprovalsAreSaved(t *testing.T) {
	u := newUser(t, "")
	u.has(u.enter("/busy status").Text, "interrupt")
	u.enter("/busy QUEUE")
	u.equal(u.setting("display.busy_input_mode"), "queue")

	u.has(u.enter("/approvals").Text, "smart")
	u.enter("/approvals off")
	u.runsUnasked()
	u.enter("/app manual")
	u.has(u.answer(chat.Deny), "Refused")
}

func TestSlashYoloIsForOneChat(t *testing.T) {
	u := newUser(t, manual)
	first := u.chat
	u.has(u.enter("/yolo").Text, "YOLO is on")
	u.runsUnasked()
	u.switchTo(u.enter("/new").Open)
	u.has(u.answer(chat.Deny), "Refused")

	u.chat = first
	u.has(u.enter("/yolo").Text, "YOLO is off")
	u.has(u.answer(chat.Deny), "Refused")
}

const box = `providers:
  box: {base_url: "$URL", api_mode: anthropic_messages}
model_aliases:
  fav: {provider: box, model: fav-model}
  far: {base_url: "$URL", model: far-model, api_mode: codex_responses}`

// answerer runs a turn and says which format and model it used.
func (u *user) answerer() string {
	u.Helper()
	u.turn("hi", say("hello"))
	return u.lastRequest().Format + " " + u.lastRequest().Model
}

func TestSlashModel(t *testing.T) {
	u := newUser(t, box)
	u.equal(u.enter("/model").PickModel, true)
	for _, c := range [][2]string{
		{"/mod other-model", "chat_completions other-model"},
		{"/model box:big", "anthropic_messages big"},
		{"/model small", "anthropic_messages small"},
		{"/model custom:llama:8b", "chat_completions llama:8b"},
		{"/model FAV --session", "anthropic_messages fav-model"},
		{"/model far", "codex_responses far-model"},
		{"/model custom:box:big", "anthropic_messages big"},
		{"/model --provider custom tiny", "chat_completions tiny"},
		{"/model fav --once", "anthropic_messages fav-model"},
		{"/model", "chat_completions tiny"},
	} {
		u.enter(c[0])
		u.equal(u.answerer(), c[1])
	}
	u.has(u.refused("/model x --provider nope"), "nope")
	u.has(u.refused("/model custom"), "name a model")
	u.model.SetModels(modelserver.Model{ID: "only", Window: 4096})
	u.enter("/model custom")
	u.equal(u.chat.State().Chat.ContextWindow, 4096)
	u.equal(u.answerer(), "chat_completions only")
	u.equal(u.setting("model.default"), "test-model")
}

func TestSlashModelGlobalHoldsForNewChats(t *testing.T) {
	u := newUser(t, box)
	u.enter("/model fav --global")
	u.switchTo(u.enter("/new").Open)
	u.equal(u.answerer(), "anthropic_messages fav-model")

	u.configure("  persist_switch_by_default: true")
	u.enter("/model custom:kept")
	u.enter("/model custom:passing --session")
	u.equal(u.setting("model.default"), "kept")
}

func TestSlashReasoning(t *testing.T) {
	u := newUser(t, "  api_mode: codex_responses")
	u.enter("/reasoning HIGH")
	u.turn("hi", say("hello"))
	u.has(string(u.lastRequest().Body), `"effort":"high"`)
	u.equal(u.setting("agent.reasoning_effort"), "<nil>")

	u.enter("/reasoning low --global")
	u.switchTo(u.enter("/new").Open)
	u.has(u.enter("/reasoning").Text, "effort: low")
	u.enter("/reasoning default")
	u.turn("hi", say("hello"))
	u.lacks(string(u.lastRequest().Body), `"effort"`)

	u.enter("/reasoning hide")
	u.enter("/reasoning full")
	u.equal(u.setting("display.show_reasoning")+u.setting("display.reasoning_full"), "falsetrue")
}

func TestSlashStatus(t *testing.T) {
	u := newUser(t, "")
	u.turn("paint it", readNotes(), call("patch", args{"path": "notes.txt", "old_string": "red", "new_string": "blue"}), readNotes(), say("painted"))
	u.has(fmt.Sprint(u.enter("/status").Rows), u.chat.ID(), "idle", "test-model", "custom", "default", u.dir,
		"yours 1, replies 1, tool results 3", "read_file ×2, patch ×1", "notes.txt", "paint it", "painted")
}
