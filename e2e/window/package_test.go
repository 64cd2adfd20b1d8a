//go:build linux && long

package window

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

// HERMES_DEB names the package; `make test-long` sets it.
func TestTheDebianPackageDoesTheMainJob(t *testing.T) {
	deb := os.Getenv("HERMES_DEB")
	if deb == "" {
		t.Skip("HERMES_DEB is not set; run make test-long")
	}
	root := t.TempDir()
	program := filepath.Join(root, "usr/bin/hermes")
	t.Setenv("HERMES_APP", program)
	d := newDesk(t)
	output := func(cmd *exec.Cmd) string {
		t.Helper()
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(cmd, err)
		}
		return strings.Join(strings.Fields(string(out)), " ")
	}
	has := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%q is not in: %.300s", part, text)
			}
		}
	}
	d.run("dpkg-deb", "--extract", deb, root)

	version := output(d.command("dpkg-deb", "--field", deb, "Version"))
	has(output(d.command(program, "--version"))+" ", " "+version+" ")
	has(output(d.command(program, "version")), " "+version+" ")
	has(output(d.command("dpkg-deb", "--field", deb, "Depends")), "libwebkit2gtk-4.1", "libc6")
	share := filepath.Join(root, "usr/share")
	d.run("desktop-file-validate", share+"/applications/hermes.desktop")
	has(output(d.command("cat", share+"/icons/hicolor/scalable/apps/hermes.svg", share+"/doc/hermes/copyright")), "<svg", "MIT License")
	has(output(d.command("cat", share+"/doc/hermes/THIRD-PARTY-NOTICES.txt")),
		"Go's standard library", "Go module github.com/wailsapp/wails/v2 ", "speech_embedding",
		"npm package react-dom ", "npm package @shikijs/core ", "npm package @fontsource-variable/inter ", "SIL OPEN FONT LICENSE")

	d.write("notes.txt", "colour: red\n")
	d.model.Script(
		call("read_file", map[string]any{"path": "notes.txt"}),
		call("patch", map[string]any{"path": "notes.txt", "old_string": "red", "new_string": "blue"}),
		modelserver.Step{Text: "The colour was red, and is now blue."},
	)
	d.launch("")
	d.send("Make the colour blue")
	d.untilTitle("Scripted title")
	d.until("the turn ends", func() bool { return len(d.turnRequests()) == 3 })
	has(d.turnRequests()[1].Last().Text, "colour: red")
	has(output(d.command("cat", "notes.txt")), "colour: blue")
}
