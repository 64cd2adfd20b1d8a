//go:build unix

package e2e

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"hermes/e2e/botserver"
)

func TestGatewayAnswersAndRemembers(t *testing.T) {
	p := newUser(t).phone("display: {tool_progress: 'off'}\n") // or a slow turn would have one more message
	p.scripts(call("read_file", args{"path": "notes.txt"}), say("It is **red**."))
	p.says(owner, "/start")
	p.equal(strings.Join(p.exchange(owner, "Which colour, @notes.txt?", "It is red.").Styled, ","), "bold:red")
	p.has(p.lastRequest().System, "direct chat on Telegram", "MEDIA:")
	p.equal(p.lastRequest().Messages[1].Role, "assistant") // the @ attached nothing
	p.exchange(guest, "hello", "Heard hello")
	p.lacks(p.history(), "colour")

	p.has(p.run(1, "gateway", "run").stderr, "already running")
	p.has(p.run(0, "gateway", "status").stdout, "Telegram", "connected as", "runs as process")
	p.until("it has a menu", func() bool { return len(p.bot.Menu()) > 0 })
	p.has(strings.Join(p.bot.Menu(), " "), "help", "new", "approve")
	p.until("both chats are named", func() bool {
		return strings.Count(p.run(0, "sessions", "list", "--source", "telegram").stdout, "A title") == 2
	})
	p.gateway.signal(syscall.SIGTERM).exits(0)
	p.has(p.run(0, "gateway", "status").stdout, "ready", "No gateway is running")
	p.says(owner, "and now?")
	p.up()
	p.gets(owner, "Heard and now?")
	p.has(p.history(), "Which colour", "It is **red**.", "and now?")
	p.equal(len(p.bot.Messages(owner)), 2)
}

func TestGatewayStreamsByEditingAndSplits(t *testing.T) {
	p := newUser(t).phone("")
	p.scripts(shell("until [ -e go ]; do sleep 0.05; done"), step{Text: "The first words come ", Hold: true})
	p.says(owner, "work")
	p.gets(owner, "until [ -e go ]")
	p.write("go", "")
	draft := p.gets(owner, "The first words")
	p.model.Release()
	p.scripts(say("```go\n" + strings.Repeat("fmt.Println(\"😀😀!\")\n", 300) + "```\nThe end, @everyone."))
	p.idle()
	p.equal(p.exchange(owner, "more", "The end").Pings, false)
	all := p.bot.Messages(owner)
	p.equal(all[1].ID, draft.ID)
	p.equal(strings.Count(p.transcript(owner), "The first words"), 1)
	p.equal(strings.Count(p.transcript(owner), "😀😀!"), 300)
	p.equal(len(all) > 3 && p.bot.Typed(owner) > 0, true)
}

func TestGatewayTakesAndSendsFiles(t *testing.T) {
	ears := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, header, err := r.FormFile("file"); err == nil && header.Filename == "speech.ogg" {
			_, _ = io.WriteString(w, `{"text": "/yolo buy milk"}`)
		}
	}))
	defer ears.Close()
	p := newUser(t).phone("stt: {provider: mine, providers: {mine: {base_url: " + ears.URL + "}}}\n")
	var picture bytes.Buffer
	p.equal(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))), nil)
	sends := func(text string, f botserver.File) {
		p.bot.Say(botserver.Post{Chat: owner, User: owner, Text: text, File: &f})
	}

	sends("look", botserver.File{Name: "cat.png", Data: picture.Bytes()})
	p.gets(owner, "Heard look")
	p.equal(p.lastRequest().Last().Images, 1)
	p.has(p.lastRequest().Last().Text, "saved as", p.path("~/.hermes/attachments"))
	sends("", botserver.File{Name: "voice.ogg", Data: []byte("OggS\x00 and so on"), Voice: true})
	p.gets(owner, "Heard /yolo buy milk") // what is heard is never a command
	sends("", botserver.File{Name: "voice.ogg", Data: []byte("noise"), Voice: true})
	p.gets(owner, "could not be used")
	p.gets(owner, "Heard [A voice note is saved")
	sends("heavy", botserver.File{Name: "huge.bin", Data: make([]byte, 25<<20+1)})
	p.gets(owner, "limit of 25 MiB")
	p.gets(owner, "Heard heavy")

	p.write("chart.png", picture.String())
	p.write("copy.txt", p.read("~/.hermes/.env"))
	p.scripts(say("Here.\nMEDIA:" + p.path("chart.png") + "\nMEDIA:~/.hermes/.env\nMEDIA:" + p.path("copy.txt") + "\n" + p.bot.Env()["TELEGRAM_BOT_TOKEN"]))
	p.exchange(owner, "send them", "cannot attach .env: it holds credentials")
	p.gets(owner, "cannot attach copy.txt: it holds credentials")
	var files []string
	for _, m := range p.bot.Messages(owner) {
		if m.File != nil && m.File.Picture {
			files = append(files, m.File.Name)
		}
	}
	p.equal(strings.Join(files, ","), "chart.png")
	p.lacks(p.transcript(owner), "MEDIA:", p.bot.Env()["TELEGRAM_BOT_TOKEN"])
}

func TestGatewayAsksQuestions(t *testing.T) {
	p := newUser(t).phone("")
	p.scripts(call("clarify", args{"questions": []args{
		{"question": "Which colour?", "choices": []string{"red", "green"}},
		{"question": "Which sizes?", "choices": []string{"S", "M", "L"}, "multi_select": true},
		{"question": "Anything else?"},
	}}))
	p.exchange(owner, "order", "Which colour?")
	p.press(owner, owner, "green")
	p.gets(owner, "Which sizes?")
	p.exchange(owner, "1, 3", "Anything else?")
	p.exchange(owner, "gift wrap", "Heard order")
	p.has(p.lastRequest().Last().Text, "green", "S", "L", "gift wrap")
	p.equal(len(p.ever(owner, "→ green").Buttons), 0)
}

func TestGatewayCommands(t *testing.T) {
	p := newUser(t).phone("display: {tool_progress_command: true}\nquick_commands: {up: {type: exec, command: echo all is up}}\n")
	p.exchange(owner, "first", "Heard first")
	for _, c := range [][2]string{
		{"/title Plans", "Title: Plans"}, {"/H", "/commands"}, {"/commands 2", "Page 2 of"}, {"/status", "test-model"}, {"/context", "Tools"},
		{"/insights", "test-model"}, {"/up", "all is up"}, {"/quit", "no command /quit"}, {"/skills install x", "on the computer"},
		{"/verbose", "not shown"}, {"/footer on", "now on"}, {"/retry", "test-model · "}, {"/plan a trip", "Heard"},
		{"/branch Other", "This is the branch"}, {"/new", "new chat"}, {"/sessions search pla", "Plans"}, {"/resume plans", "Back in plans"},
	} {
		p.exchange(owner, c[0], c[1])
	}
	p.exchange(owner, "again", "Heard again")
	p.has(p.history(), "first", "a trip", "again")
}

func TestGatewayQueuesSteersAndStops(t *testing.T) {
	p := newUser(t).phone("")
	p.scripts(shell("touch began; until [ -e go ]; do sleep 0.05; done"))
	p.says(owner, "work")
	p.until("the command runs", func() bool { return p.exists("began") })
	p.says(owner, "/queue afterwards")
	p.says(owner, "/steer gently")
	p.exchange(owner, "/status", "test-model")
	p.write("go", "")
	p.gets(owner, "Heard afterwards")
	p.has(p.history(), "user: work", "gently", "Heard work", "user: afterwards")

	p.scripts(step{Text: "Thinking it over ", Hold: true}, step{Text: "Still going on ", Hold: true})
	p.exchange(owner, "ponder", "Thinking it")
	p.exchange(owner, "no, this", "Still going")
	p.exchange(owner, "/stop", "Stopped.")
	p.scripts(step{Status: 400, Error: "no such model"})
	p.exchange(owner, "fail", "no such model")
	p.exchange(owner, "/background count", "Heard count")
}

func TestTelegramTopicsHaveChatsOfTheirOwn(t *testing.T) {
	p := newUser(t).phone("")
	in := func(topic, text, answer string) {
		t.Helper()
		p.bot.Say(botserver.Post{Chat: owner, User: owner, Thread: topic, Text: text})
		p.equal(p.gets(owner, answer).Thread, topic)
	}
	p.exchange(owner, "apples", "Heard apples")
	p.exchange(owner, "/title Fruit", "Fruit")
	in("7", "pears", "Heard pears")
	p.has(p.history(), "apples", "pears")
	p.exchange(owner, "/topic", "now has a chat of its own")
	in("7", "nails", "Heard nails")
	p.lacks(p.history(), "apples")
	in("8", "/topic Fruit", "Back in Fruit")
	in("8", "plums", "Heard plums")
	p.has(p.history(), "apples", "plums")
	p.exchange(owner, "screws", "Heard screws") // the topic has taken that chat
	p.lacks(p.history(), "apples")
	in("7", "/topic off", "share one chat")
	in("7", "bolts", "Heard bolts")
	p.has(p.history(), "screws", "bolts")
}

func TestHandOffAndChatsInTwoPlaces(t *testing.T) {
	p := newUser(t).phone("gateway: {forward_approvals_after: 1}\napprovals: {mode: manual}\n")
	s := p.openScreen(100, 40)
	s.send("we plan a trip")
	s.shows("Heard we plan a trip", "Ask anything")
	s.send("/handoff telegram")
	s.shows("has no home channel")
	p.exchange(owner, "/sethome", "now the home channel")

	p.scripts(flagged())
	s.send("loosen it")
	p.has(p.gets(owner, "On your computer").Text, "chmod o+w")
	p.exchange(guest, "/approve", "Nothing here is waiting")
	p.press(owner, owner, "Allow once")
	s.shows("Heard loosen it")
	p.has(p.history(), "it ran")
	p.idle()

	s.send("/handoff Telegram")
	p.gets(owner, "Heard I have moved")
	p.exchange(owner, "from the phone", "Heard from the phone")
	p.has(p.history(), "we plan a trip", "from the phone")
	s.shows("Heard from the phone", "Ask anything")
	s.send("a private word")
	s.shows("Heard a private word", "Ask anything")
	p.exchange(owner, "back", "Heard back")
	p.lacks(p.transcript(owner), "private word", "we plan a trip")
}

func TestAHandOffGetsAThreadWhereThereCanBeOne(t *testing.T) {
	for name, c := range map[string]struct {
		platform        string
		home            botserver.Post
		first           string
		forbid, threads bool
	}{
		"a forum":             {platform: "telegram", home: botserver.Post{Chat: club, Group: "Club", User: owner}, threads: true},
		"a plain group":       {platform: "telegram", home: botserver.Post{Chat: club, Group: "Club", User: owner}, forbid: true},
		"topics in a chat":    {platform: "telegram", home: botserver.Post{Chat: owner, User: owner}, first: "/topic", threads: true},
		"a Discord channel":   {platform: "discord", home: botserver.Post{Chat: "200", Group: "team", User: "42"}, threads: true},
		"a Discord chat":      {platform: "discord", home: botserver.Post{Chat: "100", User: "42"}},
		"a channel, on Slack": {platform: "slack", home: botserver.Post{Chat: "C200", Group: "team", User: "U42"}, threads: true},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.model.Respond(echo)
			p := &phone{user: u, bot: u.withBot(c.platform, strings.ToUpper(c.platform)+"_ALLOWED_USERS="+c.home.User), seen: map[string]int{}}
			says := func(thread, text string) {
				post := c.home
				post.Thread, post.Text, post.Mention = thread, text, post.Group != ""
				p.bot.Say(post)
			}
			if p.up(); c.forbid {
				p.bot.ForbidThreads()
			}
			if c.first != "" {
				says("", c.first)
			}
			says("", "/sethome")
			p.gets(c.home.Chat, "now the home channel")
			s := p.openScreen(100, 40)
			s.send("we plan a trip")
			s.shows("Heard we plan a trip", "Ask anything")
			p.idle()
			s.send("/handoff " + c.platform)
			thread := p.gets(c.home.Chat, "Heard I have moved").Thread
			p.equal(thread != "", c.threads)
			says(thread, "go on")
			p.equal(p.gets(c.home.Chat, "Heard go on").Thread, thread)
			p.has(p.history(), "we plan a trip", "go on")
		})
	}
}

func TestResultsReachTheChatThatAskedForThem(t *testing.T) {
	p := newUser(t).phone("")
	p.scripts(call("cronjob", args{"action": "create", "schedule": "every 1h", "prompt": "water the plants", "name": "plants"}))
	p.exchange(guest, "remind me", "Heard remind me")
	p.model.Script(step{When: "water the plants", WithTools: true, Text: "Time to water."})
	p.run(0, "cron", "run", "plants")
	p.gets(guest, "Time to water.")

	id := p.exchange(owner, "/kanban create Paint --json", "Paint").Text
	_, id, _ = strings.Cut(id, `"id": "`)
	id, _, _ = strings.Cut(id, `"`)
	p.kanban("complete", id, "--result", "two coats")
	p.gets(owner, "two coats")
}
