package engine

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"hermes/backend/config"
)

// attached returns the text of the latest request's last notice, as the model reads it.
func (u *user) attached() string {
	u.Helper()
	sent := u.sent()
	quoted, err := strconv.QuotedPrefix(sent[max(strings.LastIndex(sent, `"Attached: `), 0):])
	if err != nil {
		u.Fatalf("nothing is attached in:\n%s", sent)
	}
	text, err := strconv.Unquote(quoted)
	u.must(err)
	return text
}

func TestMentionsReachTheModelOnce(t *testing.T) {
	u := newUser(t, "")
	const secret = "made-up-token-0123456789"
	u.must(config.SetEnv(u.home, "DEPLOY_TOKEN", secret))
	u.must(os.MkdirAll(filepath.Join(u.dir, "my docs", "old"), 0o700))
	u.write("my docs/plan.md", "\ufeffone\r\ntwo "+secret+"\r\nthree\r\n")
	u.write("my docs/run.log", "")
	u.write(".gitignore", "*.log\n")
	var picture bytes.Buffer
	u.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	u.write("shot.png", picture.String())

	// The agent's shell has moved, and a mention still starts from the chat's folder.
	u.turn("Go", run(`cd "my docs"`), say("There."))
	state := u.turn(`Compare @notes.txt, @"my docs/plan.md":2-3 and @"my docs/" with @shot.png. Tell @ann.`, run("true"), say("Done."))
	u.has(u.attached(), "Attached: notes.txt, plan.md, my docs, shot.png\n",
		filepath.Join(u.dir, "notes.txt")+" ==\n1|colour: red\n", "2|two [redacted secret]\n3|three\n", "old/\nplan.md\n", "image 1")
	u.lacks(u.sent()+u.stored(), secret, "1|one", "run.log")
	u.equal(len(state.Messages[5].Images), 1)

	before := u.sent()
	u.write("notes.txt", "colour: blue\n")
	u.turn("And now @notes.txt", say("Blue."))
	u.has(u.attached(), "1|colour: blue")
	u.equal(strings.HasPrefix(u.sent(), before), true)
	u.equal(strings.Count(u.sent(), "Attached: "), 2)
}

func TestMentionsKeepToTheirLimits(t *testing.T) {
	u := newUser(t, "")
	u.write("long.txt", strings.Repeat(strings.Repeat("x", 99)+"\n", 1500))
	u.write("program", "\x00\x01\x02")
	u.turn("See @long.txt @program @notes.txt @"+strconv.Quote(u.home.Path(".env")), say("Seen."))
	u.has(u.attached(), "long.txt, program (left out), notes.txt, .env (left out)",
		"316|x", "It has 1500 lines. For the rest, use read_file with offset=317.", "binary", "colour: red", "it holds keys")
	u.lacks(u.attached(), "317|", "HERMES_LOCAL_SERVERS")
}

func TestASteerBringsItsMentionsAndAPipeHasNone(t *testing.T) {
	u := newUser(t, "")
	u.hold("Work", run("true"), say("Done."))
	u.enter("/steer mind @notes.txt")
	u.model.Release()
	u.idle()
	u.has(u.attached(), "colour: red")

	piped := u.elsewhere(Pipe())
	piped.turn("And @notes.txt", say("No."))
	u.equal(strings.Count(u.stored(), "Attached: "), 1)
}
