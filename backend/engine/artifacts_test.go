package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
)

func (u *user) artifacts(kind chat.ArtifactKind, query string) string {
	u.Helper()
	list, err := u.engine.Artifacts(u.Context(), kind, query, 10)
	u.must(err)
	var labels []string
	for _, a := range list {
		labels = append(labels, strings.TrimSuffix(fmt.Sprint(a.Label, " gone=", a.Missing), " gone=false"))
	}
	return strings.Join(labels, ", ")
}

func TestArtifactsFollowTheChats(t *testing.T) {
	u := newUser(t, "")
	u.equal(u.artifacts("", ""), "")
	write := func(text string) step { return call("write_file", args{"path": "Été.md", "content": text}) }
	u.turn("write", write("one"), run("echo x > plot.png"), say("See plot.png"))
	u.equal(u.artifacts("", ""), "plot.png, Été.md")

	u.turn("again", write("two"), say("From [the guide](https://a.test/guide)"))
	u.equal(u.artifacts("", ""), "the guide, Été.md, plot.png")
	u.equal(u.artifacts(chat.ImageArtifact, ""), "plot.png")
	u.equal(u.artifacts("", "MD éTÉ"), "Été.md")

	u.enter("/undo")
	u.must(os.Remove(filepath.Join(u.dir, "plot.png")))
	u.equal(u.artifacts("", ""), "plot.png gone=true, Été.md")

	u.must(u.engine.Sessions.Delete(u.chat.ID()))
	u.equal(u.artifacts("", ""), "")
}
