package prompt

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// Every text among the Facts is filled in, so that a new section fails this until it has a name.
func TestEverySectionOfThePromptIsAPart(t *testing.T) {
	facts := Facts{Memories: []Memory{{Target: "user", Entries: []string{"Likes tea."}}}}
	for _, field := range reflect.ValueOf(&facts).Elem().Fields() {
		if field.Kind() == reflect.String {
			field.SetString("text\n")
		}
	}
	facts.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(facts.Dir, "AGENTS.md"), []byte("Use tabs.\n# Your memory\nis short"), 0o600); err != nil {
		t.Fatal(err)
	}
	system, joined := System(facts), ""
	for _, p := range Parts(system) {
		joined += p.Text
		want := map[string]int{"System prompt": strings.Count(base, "\n# ") + 1, "Rules": 1}[p.Name]
		if got := strings.Count(p.Text, "\n# "); got != want {
			t.Errorf("%s has %d further sections:\n%s", p.Name, got, p.Text)
		}
	}
	if joined != system {
		t.Errorf("the parts come to:\n%s", joined)
	}
}
