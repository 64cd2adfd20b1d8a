package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes/backend/browser/chrome"
	"hermes/backend/child"
	"hermes/backend/speech"
	"hermes/backend/terminal"
)

func (d Doctor) loginPath() string { return d.path }

// onPath returns each distinct program of a name, in the order of the login PATH.
func (d Doctor) onPath(name string) (paths []string) {
	for _, dir := range filepath.SplitList(d.path) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && filepath.IsAbs(path) && !slices.ContainsFunc(paths, func(seen string) bool { return sameFile(seen, path) }) {
			paths = append(paths, path)
		}
	}
	return paths
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// firstLine runs a program and returns the first line that it prints.
func (d Doctor) firstLine(ctx context.Context, name string, args ...string) (string, error) {
	paths := d.onPath(name)
	if len(paths) == 0 {
		return "", errors.New("not on your PATH")
	}
	cmd := child.Command(ctx, paths[0], args...)
	cmd.Env, cmd.WaitDelay = append(d.Env(), "PATH="+d.path, "GH_NO_UPDATE_NOTIFIER=1"), time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s fails with %w", paths[0], err)
	}
	line, _, _ := strings.Cut(string(out), "\n")
	return strings.TrimSpace(line), nil
}

func (d Doctor) shell(ctx context.Context) Check {
	const fix = "Install bash, which on Windows comes with Git for Windows."
	shell := terminal.NewShell(terminal.Options{Dir: os.TempDir(), Env: d.Env, LoginPath: d.loginPath})
	defer shell.Close()
	switch ran, err := shell.Run(ctx, terminal.Command{Text: "exit 7"}, 0, nil); {
	case err != nil:
		return fault(err.Error(), fix)
	case ran.ExitCode != 7:
		return fault("it does not run commands: "+strings.TrimSpace(ran.Output.Tail(500)), fix)
	case !shell.POSIX():
		return warning("only PowerShell, so every command is asked about", fix)
	}
	return fine("runs commands")
}

func (d Doctor) git(ctx context.Context) Check {
	const fix = "Install git 2.31 or later, for the review pane, /diff, worktrees and fetching skills."
	version, err := d.firstLine(ctx, "git", "--version")
	if err != nil {
		return warning(err.Error(), fix)
	}
	var major, minor int
	if _, _ = fmt.Sscanf(version, "git version %d.%d", &major, &minor); major < 2 || major == 2 && minor < 31 {
		return warning(version+" is too old", fix)
	}
	return fine(version)
}

func (d Doctor) gh(ctx context.Context) Check {
	version, err := d.firstLine(ctx, "gh", "--version")
	if err != nil {
		return warning(err.Error(), "Install it from cli.github.com to open pull requests from the review pane.")
	}
	if _, err := d.firstLine(ctx, "gh", "auth", "token"); err != nil { // unlike its status, this needs no network
		return warning(version+" is not signed in", "Run `gh auth login`.")
	}
	return fine(version)
}

func (d Doctor) ripgrep(ctx context.Context) Check {
	version, err := d.firstLine(ctx, "rg", "--version")
	if err != nil {
		return warning(err.Error(), "Install ripgrep to search large folders faster.")
	}
	return fine(version)
}

// lacking is a fault if the settings ask for the thing by name.
func (d Doctor) lacking(key string, err error, fix string) Check {
	if written := d.Config.Written(key); written != nil && written != "" {
		return fault(err.Error(), fmt.Sprintf("%s Or run `hermes config unset %s`.", fix, key))
	}
	return warning(err.Error(), fix)
}

func (d Doctor) browser(ctx context.Context) Check {
	const fix = "The preview and the browser tools need a working Chrome, Chromium, Edge or Brave."
	settings := d.Config.Browser
	path, err := chrome.Find(settings.Executable)
	if err != nil {
		return d.lacking("browser.executable", err, fix)
	} else if d.Quick {
		return fine(path + ", not tried")
	}
	// It is in the home, as the real profile is, since a snap may not write there.
	profile, err := os.MkdirTemp(d.Config.Home.Dir, ".hermes-")
	if err != nil {
		return warning("not tried: "+err.Error(), "Correct the home first.")
	}
	defer os.RemoveAll(profile)
	process, err := chrome.Start(ctx, chrome.Options{Executable: path, Profile: profile, Args: settings.Args, Env: d.Env()})
	if err != nil {
		return d.lacking("browser.executable", err, fix)
	}
	process.Close()
	return fine(path + " starts")
}

func (d Doctor) speech() speech.Service {
	return speech.Service{Config: d.Config, Env: d.Env, LoginPath: d.loginPath}
}

func (d Doctor) recogniser(context.Context) Check {
	if !d.Config.STT.Enabled {
		return fine("off")
	}
	r, err := d.speech().Recogniser()
	if err != nil {
		return d.voiceless(d.Config.WakeWord.Enabled, "wake_word.enabled", err, "To talk to Hermes, set up a recogniser in the window's Settings, under Voice.")
	}
	return fine(r.Name)
}

func (d Doctor) voice(context.Context) Check {
	v, err := d.speech().Synthesiser(speech.Style{})
	if err != nil {
		return d.voiceless(d.Config.Voice.AutoTTS, "voice.auto_tts", err, "To hear replies, set up a voice in the window's Settings, under Voice.")
	}
	return fine(v.Name)
}

// voiceless goes by use and not by the provider's name, which Python Hermes writes into every new file.
func (d Doctor) voiceless(used bool, key string, err error, fix string) Check {
	if used {
		return d.lacking(key, err, fix)
	}
	return warning(err.Error(), fix)
}

// namesakes never runs what it finds.
func (d Doctor) namesakes(context.Context) Check {
	self, _ := os.Executable()
	found := d.onPath("hermes")
	other := slices.IndexFunc(found, func(path string) bool { return !sameFile(path, self) })
	first := "Put " + filepath.Dir(self) + " first in your PATH."
	switch {
	case len(found) == 0:
		return warning("`hermes` is not on your PATH", first)
	case other == 0:
		return warning("`hermes` starts "+describe(found[0])+", and not this program", first)
	case other > 0:
		return warning("this program comes first, but there is also "+describe(found[other]), "Remove or rename that one if scripts or services may find it instead.")
	}
	return fine("`hermes` is this program")
}

func describe(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return path
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 512))
	if text := string(head); strings.HasPrefix(text, "#!") && (strings.Contains(text, "python") || strings.Contains(text, "venv")) {
		return path + ", which looks like Python Hermes"
	}
	return path
}
