package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hermes/e2e/modelserver"
)

// TestScripts runs testdata/script. Each script starts in $WORK, with HOME at $WORK/home and a
// model server at $MODEL_URL, which is the default model unless the script has its own
// home/.hermes/config.yaml. Beside testscript's commands there are:
//
//	hermes ARGS…       runs the program, which must exit with 0; with ! it must not
//	exits CODE ARGS…   runs it, and checks the exit code
//	reply STEP…        scripts the model: plain text, or a modelserver.Step as JSON
//	request            prints the body of the model's latest request
//	requirekey KEY     has the model server refuse any other key
//	expand FILE…       fills in the variables in files
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"), Setup: setUpScript, RequireUniqueNames: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"hermes": func(ts *testscript.TestScript, fails bool, words []string) {
				if code := exitCode(ts, words); (code != 0) != fails {
					ts.Fatalf("it exited with %d", code)
				}
			},
			"exits": plain(1, func(ts *testscript.TestScript, words []string) {
				if code := exitCode(ts, words[1:]); strconv.Itoa(code) != words[0] {
					ts.Fatalf("it exited with %d", code)
				}
			}),
			"reply":      plain(1, scriptReplies),
			"request":    plain(0, printRequest),
			"requirekey": plain(1, func(ts *testscript.TestScript, words []string) { modelOf(ts).RequireKey(words[0]) }),
			"expand": plain(1, func(ts *testscript.TestScript, files []string) {
				for _, file := range files {
					ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
				}
			}),
		},
	})
}

type serverOfScript struct{}

func modelOf(ts *testscript.TestScript) *modelserver.Server {
	return ts.Value(serverOfScript{}).(*modelserver.Server)
}

func setUpScript(env *testscript.Env) error {
	model, err := modelserver.Start()
	if err != nil {
		return err
	}
	env.Defer(model.Close)
	env.Values[serverOfScript{}] = model
	home := filepath.Join(env.WorkDir, "home")
	root := filepath.Join(home, ".hermes")
	env.Vars = append(env.Vars,
		"HOME="+home, "USERPROFILE="+home, "HERMES_HOME="+root, "SHELL=/bin/sh", "HERMES_BIN="+binary,
		"MODEL_URL="+model.URL, "HERMES_LOCAL_SERVERS="+model.URL, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
	)
	file := filepath.Join(root, "config.yaml")
	if _, err := os.Stat(file); err == nil {
		return nil
	}
	settings := "model:\n  default: test-model\n  provider: custom\n  base_url: " + model.URL + "\n"
	return errors.Join(os.MkdirAll(root, 0o700), os.WriteFile(file, []byte(settings), 0o600))
}

// plain makes a command that takes at least so many words, and cannot be negated.
func plain(least int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, words []string) {
		if negated || len(words) < least {
			ts.Fatalf("this command takes no !, and at least %d arguments", least)
		}
		run(ts, words)
	}
}

func exitCode(ts *testscript.TestScript, words []string) int {
	err := ts.Exec(binary, words...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func scriptReplies(ts *testscript.TestScript, words []string) {
	for _, word := range words {
		next := say(word)
		if strings.HasPrefix(word, "{") {
			next = step{}
			decoder := json.NewDecoder(strings.NewReader(word))
			decoder.DisallowUnknownFields()
			ts.Check(decoder.Decode(&next))
		}
		modelOf(ts).Script(next)
	}
}

func printRequest(ts *testscript.TestScript, _ []string) {
	requests := modelOf(ts).Requests()
	if len(requests) == 0 {
		ts.Fatalf("the model got no request")
	}
	_, err := ts.Stdout().Write(requests[len(requests)-1].Body)
	ts.Check(err)
}
