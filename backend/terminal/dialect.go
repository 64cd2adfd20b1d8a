package terminal

import (
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// The command travels in the environment. As an argument it would show in ps,
// and `pkill -f name` would kill the very shell that runs it.
const (
	commandVar = "__HERMES_COMMAND"
	reportVar  = "__HERMES_REPORT"
)

// A dialect is a shell, and a script for it that runs the command in commandVar
// and then writes to the file in reportVar: the directory, a NUL, the exported
// variables as `export -p` prints them, and another NUL.
type dialect struct {
	argv  []string
	posix bool
	// rewritten lists variables that the shell translates as it starts.
	rewritten []string
}

// printDir prints the shell's directory as a line.
const printDir = `command printf '%s\n' "$PWD"; `

// posixDialect takes shell text to run before the command, and to begin the report with the directory.
//
// The report is written after the command, in case that replaced the EXIT trap,
// and from the trap, in case it called exit. It only ever goes into the private
// file that we made, by appending: ext4 sends a truncated file straight to the
// disk. The script is one line so that errors have the command's own line numbers.
func posixDialect(shell, beforeCommand, beginReport string) dialect {
	script := `__hermes_command=$` + commandVar + ` __hermes_report=$` + reportVar + `; ` +
		`unset ` + commandVar + ` ` + reportVar + `; ` + beforeCommand +
		`__hermes_save() { set +aeux; [ -O "$__hermes_report" ] || return 0; { ` + beginReport +
		`command printf '\0'; export -p; command printf '\0'; } >>"$__hermes_report"; __hermes_report=; }; ` +
		`trap '{ __hermes_save; } 2>/dev/null' EXIT; ` +
		`eval "$__hermes_command"; ` +
		`{ set -- "$?"; __hermes_save; } 2>/dev/null; exit "$1"`
	return dialect{argv: []string{shell, "-c", script}, posix: true}
}

// newReport makes an empty file that only this user can read, or returns "".
func newReport() string {
	file, err := os.CreateTemp("", "hermes-shell-")
	if err != nil {
		return ""
	}
	file.Close()
	return file.Name()
}

// parseReport fails if the shell was killed, or replaced itself by exec.
func parseReport(report string) (dir string, env environ, ok bool) {
	parts := strings.Split(report, "\x00")
	if len(parts) != 3 {
		return "", nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(escapeStrayBytes(parts[1])), "")
	if err != nil {
		return "", nil, false
	}
	env = environ{}
	for node := range syntax.Preorder(file) {
		if a, ok := node.(*syntax.Assign); ok && a.Name != nil && !a.Naked && a.Array == nil {
			if value, err := expand.Literal(&expand.Config{}, a.Value); err == nil {
				env[canonical(a.Name.Value)] = value
			}
		}
	}
	return strings.TrimSuffix(parts[0], "\n"), env, true
}

// escapeStrayBytes makes a report UTF-8, as the parser needs. Git Bash without a
// locale prints $'...' with only some of a character's bytes escaped.
func escapeStrayBytes(text string) string {
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&b, `\%o`, text[0])
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}
