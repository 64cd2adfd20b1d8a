//go:build unix

package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	packing "hermes/backend/archive"
	"hermes/backend/chat"
	"hermes/backend/store"
)

var newHome = flag.String("home", "", "write testdata/homes/`NAME`.zip with this build")

// A kept home comes with what its release printed for each of these. Later releases may add to that, and take nothing away.
var questions = []string{
	"sessions export -", "cron list --json", "cron history --json", "kanban list --json", "kanban show $TASK --json", "kanban notify-list --json",
	"journey list --json", "pairing list --json", "config get display.personality", "config get spending.per_day",
	"-p work config get display.skin",
}

// answers are kept beside a home.
type answers struct {
	// Home is where it was made, and Task the id of a task on its board.
	Home, Task string
	Printed    map[string]string
}

func TestEveryReleasesHomeOpensWhole(t *testing.T) {
	homes, _ := filepath.Glob("testdata/homes/*.zip")
	if len(homes) == 0 {
		t.Fatal("no home is kept")
	}
	for _, file := range homes {
		t.Run(filepath.Base(file), func(t *testing.T) { newUser(t).openHome(file) })
	}
}

func (u *user) openHome(file string) {
	u.equal(os.Remove(u.path("~/.hermes/config.yaml")), nil)
	u.equal(packing.Unzip(u.Context(), file, u.path("~/.hermes"), packing.Limit{Bytes: 1 << 26, Files: 1000}), nil)
	var then answers
	u.equal(json.Unmarshal([]byte(u.read("~/.hermes/answers.json")), &then), nil)
	u.run(0, "config", "set", "model.base_url", u.model.URL)
	for question, printed := range then.Printed {
		now := u.run(0, strings.Fields(strings.ReplaceAll(question, "$TASK", then.Task))...).stdout
		if lost := lostFrom(values(printed), values(strings.ReplaceAll(now, u.home, then.Home))); lost != "" {
			u.Errorf("hermes %s: %s", question, lost)
		}
	}
	u.checkDatabase()
	db, err := store.Open(u.path("~/.hermes/hermes.db"))
	u.equal(err, nil)
	projects, _ := db.Projects()
	theme, _ := db.Preference("theme")
	u.equal(fmt.Sprint(len(projects), theme, db.Close()), `1"dark"<nil>`)

	u.ask("and now?", "--resume", "Colours", "--in", u.dir)
	u.has(u.history(), "what is this?", "A grey square.", "make it green", "It is green.", "and now?")
	u.equal(u.lastRequest().Messages[0].Images, 1)
	u.has(u.lastRequest().System, "Prefers tea", "brew")

	u.model.Respond(echo)
	p := &phone{user: u, bot: u.withBot("telegram", ""), seen: map[string]int{}}
	p.up()
	p.gets(stranger, "Heard left in the outbox")
	p.exchange(stranger, "still there?", "Heard still there?")
	u.has(u.history(), "left in the outbox", "still there?")
}

// values reads a row of JSON values, or else takes the text for one.
func values(text string) any {
	var all []any
	for in := json.NewDecoder(strings.NewReader(text)); in.More(); {
		if all = append(all, nil); in.Decode(&all[len(all)-1]) != nil {
			return text
		}
	}
	return all
}

// lostFrom names something that was there then, and is not now.
func lostFrom(then, now any) string {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for key, value := range then {
			if lost := lostFrom(value, fields[key]); lost != "" {
				return "." + key + lost
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(then) {
			return fmt.Sprintf(" had %d items, and has %d", len(then), len(items))
		}
		for i, item := range then {
			if lost := lostFrom(item, items[i]); lost != "" {
				return fmt.Sprintf("[%d]%s", i, lost)
			}
		}
	default:
		if then != now {
			return fmt.Sprintf(" was %v, and is %v", then, now)
		}
	}
	return ""
}

// TestKeepAHome is run once for each release that stores something new: go test ./e2e -run KeepAHome -home NAME.
func TestKeepAHome(t *testing.T) {
	if *newHome == "" {
		t.Skip("-home is not given")
	}
	u := newUser(t)
	kept := answers{Home: u.home, Task: u.liveALittle(), Printed: map[string]string{}}
	for _, question := range questions {
		kept.Printed[question] = u.run(0, strings.Fields(strings.ReplaceAll(question, "$TASK", kept.Task))...).stdout
	}
	text, _ := json.MarshalIndent(kept, "", " ")
	u.write("~/.hermes/answers.json", string(text))
	for _, passing := range []string{"run", "logs", "cache", ".env"} {
		u.equal(os.RemoveAll(u.path("~/.hermes/"+passing)), nil)
	}
	u.equal(packing.Create("testdata/homes/"+*newHome+".zip", func(w io.Writer) error {
		out := zip.NewWriter(w)
		if err := out.AddFS(os.DirFS(u.path("~/.hermes"))); err != nil {
			return err
		}
		return out.Close()
	}), nil)
}

// liveALittle stores one of everything, and returns the id of a task.
func (u *user) liveALittle() (task string) {
	u.configure("# Mine.\ndisplay: {personality: concise}\nspending: {per_day: 50m tokens}\n")
	var picture bytes.Buffer
	u.equal(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))), nil)
	u.write("square.png", picture.String())
	u.model.Script(step{Text: "A grey square.", Reasoning: "It is small."})
	id := u.sessionID(u.run(0, "chat", "-Q", "-q", "what is this?", "--image", "square.png"))
	u.run(0, "sessions", "rename", id, "Colours")
	u.model.Script(
		call("patch", args{"path": "notes.txt", "old_string": "red", "new_string": "green"}), shell("echo 绿色; exit 3"),
		call("todo", args{"todos": []args{{"id": "1", "content": "Paint", "status": "completed"}}}),
		call("memory", args{"action": "add", "target": "user", "content": "Prefers tea"}),
		call("skill_manage", args{"action": "create", "name": "brew", "content": skillText("brew", "Warm the pot.")}),
		call("delegate_task", args{"goal": "Check the colour"}), say("It checks out."), say("It is green."),
	)
	u.run(0, "chat", "-Q", "-q", "make it green", "--resume", id, "--checkpoints")

	u.run(0, "curator", "pin", "brew") // or time would archive it
	u.run(0, "cron", "create", "0 9 * * 1", "Water the plants", "--name", "plants", "--paused")
	u.model.Script(say("Watered."))
	u.run(0, "cron", "run", "plants")
	u.run(0, "profile", "create", "work")
	u.run(0, "-p", "work", "config", "set", "display.skin", "mono")
	task = u.task("Paint the door", "work", "--triage", "--body", "Two coats")
	u.task("Hang it", "work", "--parent", task)
	u.kanban("comment", task, "Use green")
	u.kanban("attach", task, "notes.txt")

	u.model.Respond(echo)
	p := &phone{user: u, bot: u.withBot("telegram", ""), seen: map[string]int{}}
	u.kanban("notify-subscribe", task, "--platform", "telegram", "--chat-id", owner)
	p.up()
	offer := p.exchange(stranger, "hello", "hermes pairing approve").Text
	u.run(0, "pairing", "approve", "telegram", offer[len(offer)-8:])
	p.exchange(stranger, "/title Phone", "Phone")
	p.bot.Fail(401, 1)
	p.says(stranger, "left in the outbox")
	u.until("it waits", func() bool { return strings.Contains(p.gateway.stderr.String(), "tripped") })
	p.gateway.signal(syscall.SIGTERM).exits(0)

	db, err := store.Open(u.path("~/.hermes/hermes.db"))
	u.equal(err, nil)
	_, err = db.SaveProject(func([]chat.Project) (chat.Project, error) {
		return chat.Project{ID: "house", Name: "House", Folders: []string{u.dir}}, nil
	})
	u.equal(fmt.Sprint(err, db.Prefer("theme", `"dark"`), db.Close()), "<nil> <nil> <nil>")
	return task
}
