package prompt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The order of the files is tested end to end, in package e2e.

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func startTexts(dir string) string {
	var texts []string
	for _, file := range FindProject(dir).StartFiles(dir, "") {
		texts = append(texts, file.Text)
	}
	return strings.Join(texts, "|")
}

func TestWhichFilesCount(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"no repository":  {map[string]string{"AGENTS.md": "parent", "app/AGENTS.md": "own"}, "own"},
		"work tree":      {map[string]string{".git": "gitdir: x", "AGENTS.md": "parent", "app/AGENTS.md": "own"}, "parent|own"},
		"any case":       {map[string]string{"app/Agents.MD": "own"}, "own"},
		"a copy":         {map[string]string{"app/AGENTS.md": "own\n", "app/CLAUDE.md": "own\r\n"}, "own"},
		"empty override": {map[string]string{"app/AGENTS.override.md": "\n", "app/AGENTS.md": "own"}, "own"},
		"from Notepad":   {map[string]string{"app/HERMES.md": "\xff\xfe\xe9\x00\r\x00\n\x00b\x00", "app/CLAUDE.md": "\ufeffc"}, "é\nb|c"},
		"CR alone":       {map[string]string{"app/AGENTS.md": "a\rb\r"}, "a\nb"},
		"a folder":       {map[string]string{"app/AGENTS.md/x": "x"}, ""},
	} {
		if got := startTexts(filepath.Join(folder(t, c.files), "app")); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestALongFileKeepsItsEnds(t *testing.T) {
	got := startTexts(folder(t, map[string]string{"AGENTS.md": "first " + strings.Repeat("x", 5*maxFileText) + " last"}))
	if len(got) > maxFileText+100 || !strings.HasPrefix(got, "first") || !strings.HasSuffix(got, "last") {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestALinkCountsOnlyWithinTheProject(t *testing.T) {
	root := folder(t, map[string]string{"diary": "private", "app/docs/rules": "shared"})
	for link, target := range map[string]string{"AGENTS.md": "../diary", "CLAUDE.md": "docs/rules"} {
		if err := os.Symlink(target, filepath.Join(root, "app", link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	if got := startTexts(filepath.Join(root, "app")); got != "shared" {
		t.Errorf("got %q", got)
	}
}

func TestTheGuideSkipsWhatIsNotTheProjects(t *testing.T) {
	root := folder(t, map[string]string{
		"other/AGENTS.md": "outside", "app/web/AGENTS.md": "web rules", "app/web/node_modules/x/AGENTS.md": "a dependency",
	})
	dir := filepath.Join(root, "app")
	g := NewGuide(dir)
	g.Reset(dir, nil)
	got := g.Reach(filepath.Join(root, "other"), filepath.Join(dir, "web/node_modules/x/index.js"))
	if !strings.HasSuffix(got, "]\nweb rules") || strings.Count(got, "[Rules") != 1 {
		t.Errorf("got %q", got)
	}
}
