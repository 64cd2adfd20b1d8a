package e2e

import (
	"bytes"
	"os"
	"testing"
)

// One call of reflect's Method, or of a template, makes the linker keep every exported method. That
// adds a sixth to the headless program and takes its memory over the target; see docs/architecture.md.
func TestTheLinkerCanDropMethodsThatNobodyCalls(t *testing.T) {
	program, err := os.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	const client = "github.com/slack-go/slack.(*Client)."
	if !bytes.Contains(program, []byte(client+"AuthTestContext")) || bytes.Contains(program, []byte(client+"KickUserFromConversationContext")) {
		t.Error("unused methods are linked; `go build -ldflags=-dumpdep .` marks the cause with <ReflectMethod>")
	}
}
