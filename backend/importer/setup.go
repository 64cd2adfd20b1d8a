// Package importer brings over what a user has taught Claude Code, Codex or
// OpenClaw. It only reads their files, and never takes a credential.
//
// Read turns an agent's folder into a Setup, and Run merges that into a home.
// A ledger of what was brought lets a later Run follow changes made there
// without taking back any that were made here.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"hermes/backend/fsutil"
	"hermes/backend/redact"
)

// Agent is a program to import from.
type Agent struct {
	ID, Name string
	// variable can name its folder, which is otherwise the first of folders that the user's home has.
	variable string
	folders  []string
	read     func(*Setup)
}

// Agents returns all that can be imported from.
func Agents() []Agent {
	return []Agent{
		{"claude-code", "Claude Code", "CLAUDE_CONFIG_DIR", []string{".claude"}, readClaude},
		{"codex", "Codex", "CODEX_HOME", []string{".codex"}, readCodex},
		{"openclaw", "OpenClaw", "OPENCLAW_STATE_DIR", []string{".openclaw", ".clawdbot", ".moltbot"}, readOpenClaw},
	}
}

// Dir returns the agent's folder, or where that would be.
func (a Agent) Dir() string {
	if dir := os.Getenv(a.variable); dir != "" {
		return dir
	}
	for _, name := range a.folders {
		if dir := fsutil.Abs("", "~/"+name); fsutil.IsDir(dir) {
			return dir
		}
	}
	return fsutil.Abs("", "~/"+a.folders[0])
}

// Setup is what an agent's folder holds, in Hermes's terms.
type Setup struct {
	Agent Agent
	Dir   string

	notes, rules []entry
	settings     []setting
	copies       []copied
	// left says what cannot be brought.
	left []Step
	// whole has the files that were read without fault and are not blank.
	// Only what has gone from one of these counts as withdrawn.
	whole   map[string]bool
	secrets *redact.Masker
}

// An entry is an item of a list: a memory's target, or a key of config.yaml.
type entry struct{ list, text, file string }

// A setting is a value for config.yaml. Its remark says what is left for the user to do.
type setting struct {
	kind, key string
	value     any
	remark    string
}

// Read looks through an agent's folder. A file that cannot be read costs only what it holds.
// The secrets are those known to Hermes.
func Read(agent Agent, dir string, secrets []string) (*Setup, error) {
	dir, err := filepath.Abs(fsutil.Abs("", dir))
	if err != nil {
		return nil, err
	} else if !fsutil.IsDir(dir) {
		return nil, fmt.Errorf("%s has no folder at %s; name it with --source", agent.Name, dir)
	}
	s := &Setup{Agent: agent, Dir: dir, whole: map[string]bool{}, secrets: &redact.Masker{}}
	s.secrets.Add(secrets...)
	agent.read(s)
	return s, nil
}

func (s *Setup) path(elem ...string) string { return filepath.Join(s.Dir, filepath.Join(elem...)) }

// name is how a path is shown.
func (s *Setup) name(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, s.Dir+string(filepath.Separator)))
}

func (s *Setup) skip(kind, name, why string) {
	s.left = append(s.left, Step{Skip, kind, s.secrets.Mask(name), why})
}

func (s *Setup) fail(path string, err error) {
	delete(s.whole, path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	s.left = append(s.left, Step{Fail, "file", s.name(path), s.secrets.Mask(err.Error())})
}

// skipFiles reports what a pattern finds in a folder, if it finds anything.
func (s *Setup) skipFiles(dir, pattern, why string) {
	if len(glob(dir, pattern)) > 0 {
		s.skip("file", s.name(filepath.Join(dir, pattern)), why)
	}
}

// The limits on a file, in MiB. Claude Code's settings can hold a long history.
const (
	maxMarkdown = 1
	maxSettings = 64
)

// text returns a file's text with LF line ends. It is empty if the file is missing, blank or faulty.
func (s *Setup) text(path string, limit int64) string {
	text, err := readText(path, limit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.fail(path, err)
	}
	if err != nil || strings.TrimSpace(text) == "" {
		return ""
	}
	s.whole[path] = true
	return fsutil.LF(text)
}

func readText(path string, limit int64) (string, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a plain file")
	case info.Size() > limit<<20:
		return "", fmt.Errorf("it is larger than the limit of %d MiB", limit)
	}
	text, err := fsutil.ReadText(path)
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		err = cmp.Or(err, errors.New("it is not UTF-8 text; save it as that"))
	}
	return text, err
}
