package engine

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
)

func TestSaveWritesTheChatWithoutItsSecrets(t *testing.T) {
	u := newUser(t, "")
	u.has(u.refused("/save"), "no messages")
	const secret = "correct-horse-battery-staple"
	u.must(config.SetEnv(u.home, "OPENROUTER_API_KEY", secret))
	u.write("fence.md", "````\n# Not a heading\n")
	u.turn("my key is "+secret, run("cat fence.md # "+secret), say("**Done.**"))

	read := func(path string) string {
		data, err := os.ReadFile(path)
		u.must(err)
		u.lacks(string(data), secret)
		return string(data)
	}
	path := strings.TrimPrefix(u.enter("/save").Text, "Saved as ")
	u.has(path, u.home.Path("sessions", "saved"))
	u.has(read(path), "## You\n\nmy key is", "## Hermes", "`````\nterminal {", "Not a heading", "\n`````\n", "**Done.**")

	u.enter(`/save "out/my chat.JSON"`)
	var saved struct{ Messages []chat.Message }
	u.must(json.Unmarshal([]byte(read(filepath.Join(u.dir, "out", "my chat.JSON"))), &saved))
	u.equal(len(saved.Messages), 4)

	u.has(u.refused("/save fence.md"), "there already")
	u.has(read(filepath.Join(u.dir, "fence.md")), "Not a heading")
	u.has(u.refused("/save chat.pdf"), ".md or .json")
	u.has(u.stored(), secret) // masking is for the copy alone
}
