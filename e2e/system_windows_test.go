package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newWindowsUser has no HERMES_HOME, and the variables that Windows gives everyone.
func newWindowsUser(t *testing.T) *user {
	u := newUser(t)
	u.env = slices.DeleteFunc(u.env, func(v string) bool {
		return strings.HasPrefix(v, "HERMES_HOME=") || strings.HasPrefix(v, "HOME=") || strings.HasPrefix(v, "SHELL=")
	})
	u.write("~/AppData/Local/Temp/.keep", "")
	u.env = append(u.env, "LOCALAPPDATA="+u.path("~/AppData/Local"), "TMP="+u.path("~/AppData/Local/Temp"), "ProgramFiles="+os.Getenv("ProgramFiles"))
	u.write("~/AppData/Local/hermes/config.yaml", "\ufeff"+strings.ReplaceAll(u.read("~/.hermes/config.yaml"), "\n", "\r\n"))
	if err := os.RemoveAll(u.path("~/.hermes")); err != nil {
		t.Fatal(err)
	}
	u.dir = u.path("~/Zoë's 项目")
	u.write("notes.txt", "colour: red\r\nsize: 2\r\n")
	return u
}

// asGitBash turns C:\a into /c/a.
func asGitBash(path string) string {
	return "/" + strings.ToLower(path[:1]) + filepath.ToSlash(path[2:])
}

func TestWindowsHomeIsInLocalAppData(t *testing.T) {
	u := newWindowsUser(t)
	u.equal(u.run(0, "config", "path").stdout, u.path("~/AppData/Local/hermes/config.yaml")+"\n")
	u.run(0, "config", "set", "model.default", "large")
	u.has(u.read("~/AppData/Local/hermes/config.yaml"), "\ufeffmodel:\r\n  default: large\r\n")
	u.run(0, "profile", "create", "work")
	u.equal(u.run(0, "-p", "work", "config", "path").stdout, u.path("~/AppData/Local/hermes/profiles/work/config.yaml")+"\n")
	u.equal(u.exists("~/.hermes"), false)

	u.env = append(u.env, `HERMES_HOME=~\other home`)
	u.equal(u.run(0, "config", "path").stdout, u.path("~/other home/config.yaml")+"\n")
}

func TestWindowsEditsFilesAndResumes(t *testing.T) {
	u := newWindowsUser(t)
	u.model.Script(
		call("read_file", args{"path": u.path("notes.txt")}),
		call("patch", args{"path": asGitBash(u.path("notes.txt")), "old_string": "red\nsize: 2", "new_string": "blue\nsize: 3"}),
		call("write_file", args{"path": `sub\new.txt`, "content": "needle\n"}),
		call("search_files", args{"pattern": "needle"}),
	)
	id := u.ask("edit the notes")
	u.equal(u.read("notes.txt"), "colour: blue\r\nsize: 3\r\n")
	u.equal(u.read("sub/new.txt"), "needle\n")
	u.has(u.lastRequest().Last().Text, "new.txt", "needle")

	u.dir = u.home
	u.model.Script(call("read_file", args{"path": "notes.txt"}))
	u.ask("and again", "--resume", id)
	u.has(u.history(), "edit the notes", "1|colour: red", "and again", "1|colour: blue")
}

func TestWindowsGuardsTheSettingsUnderEverySpelling(t *testing.T) {
	u := newWindowsUser(t)
	file := u.path("~/AppData/Local/hermes/config.yaml")
	before := u.read("~/AppData/Local/hermes/config.yaml")
	for _, path := range []string{strings.ToUpper(file), asGitBash(file), file[2:], file + ".", file + "::$DATA", `\\?\` + file} {
		u.has(u.resultOf(call("write_file", args{"path": path, "content": "{}"})), "Not run")
	}
	u.equal(u.read("~/AppData/Local/hermes/config.yaml"), before)
}

// The commands are all built into bash, since under Wine it cannot start another program.
func TestWindowsRunsCommandsInGitBash(t *testing.T) {
	if _, err := os.Stat(os.ExpandEnv(`${ProgramFiles}\Git\bin\bash.exe`)); err != nil {
		t.Skip("Git Bash is not installed; under Wine, set WINDOWS_BASH")
	}
	u := newWindowsUser(t)
	u.write("sub/inner.txt", "inside\n")
	u.model.Script(
		shell("cd sub && export GREETING='héllo 世界'"),
		shell(`echo "$GREETING" >out.txt; echo "said $GREETING"; exit 3`),
		call("read_file", args{"path": "inner.txt"}),
		call("terminal", args{"command": "while :; do :; done", "timeout": 1}),
	)
	u.ask("go")
	u.equal(u.read("sub/out.txt"), "héllo 世界\n")
	u.has(u.history(), "said héllo 世界", `"exit_code":3`, "1|inside", `"exit_code":124`)
}

func TestWindowsAsksAboutEveryCommandWithoutGitBash(t *testing.T) {
	u := newWindowsUser(t)
	u.env = append(u.env, "ProgramFiles="+u.home, "PATH="+os.ExpandEnv(`${SYSTEMROOT}\System32\WindowsPowerShell\v1.0`))
	u.has(u.resultOf(shell("Get-Date")), "Not run", "nobody to ask")
}
