package syntax

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

var errUnknown = errors.New("the interpreter gave no verdict")

// pythonCheck compiles standard input without running it.
const pythonCheck = `
import sys
try:
    compile(sys.stdin.buffer.read(), "", "exec")
except SyntaxError as e:
    print("problem", e.lineno or 1, e.msg)
`

func (c Checker) parsePython(ctx context.Context, text string) ([]problem, error) {
	for _, name := range []string{"python3", "python"} {
		// -I and -S keep the project's modules and site hooks from being imported.
		out, err := c.run(ctx, text, name, "-I", "-S", "-W", "ignore", "-c", pythonCheck)
		if err != nil {
			continue
		}
		_, report, found := strings.Cut(out, "problem ")
		if !found {
			return nil, nil
		}
		number, message, _ := strings.Cut(strings.TrimSpace(report), " ")
		line, _ := strconv.Atoi(number)
		message, _, _ = strings.Cut(message, " (detected at line")
		message, _, _ = strings.Cut(message, " on line ")
		return []problem{{line, message}}, nil
	}
	return nil, errUnknown
}

// javaScript accepts text that parses as any of the kinds of script, and
// otherwise reports the error of the one that got furthest.
func (c Checker) javaScript(kinds ...string) parser {
	return func(ctx context.Context, text string) ([]problem, error) {
		var furthest problem
		for _, kind := range kinds {
			out, err := c.run(ctx, text, "node", "--check", "--input-type="+kind)
			if err == nil {
				return nil, nil
			}
			_, place, _ := strings.Cut(out, "[stdin]:")
			_, message, ok := strings.Cut(out, "\nSyntaxError: ")
			if !ok || strings.HasPrefix(message, "Unexpected token '<'") { // JSX, which Node cannot judge
				return nil, errUnknown
			}
			if line, _ := strconv.Atoi(firstLine(place)); line > furthest.line || furthest.message == "" {
				furthest = problem{line, firstLine(message)}
			}
		}
		return []problem{furthest}, nil
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

// run feeds text to an interpreter, away from the project and whatever
// configuration it has for version managers.
func (c Checker) run(ctx context.Context, text, name string, args ...string) (string, error) {
	cmd := c.Command(ctx, name, args...)
	if cmd == nil {
		return "", exec.ErrNotFound
	}
	cmd.Dir = os.TempDir()
	cmd.Env = append(cmd.Environ(), "NODE_OPTIONS=") // it can preload code, even under --check
	cmd.Stdin = strings.NewReader(text)
	cmd.WaitDelay = 100 * time.Millisecond
	out, err := cmd.CombinedOutput()
	return string(out), err
}
