// Package service has the system keep a profile's gateway running, as the user who asks for it.
package service

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"

	"hermes/backend/config"
	"hermes/backend/fsutil"
)

// Service is one profile's.
type Service struct {
	name    string
	command []string
	home    config.Home
	system  string
}

// For names the service for the home's folder too, so that it replaces neither another home's nor Python Hermes's.
func For(program string, home config.Home) Service {
	sum := sha256.Sum256([]byte(home.Dir))
	return Service{
		name: fmt.Sprintf("hermes-gateway-%s-%x", home.Profile, sum[:4]), home: home, system: runtime.GOOS,
		command: []string{program, "gateway", "run", "--home=" + home.Root, "--profile=" + home.Profile},
	}
}

// plan is what one system's manager of services needs.
type plan struct {
	file    string
	content []byte
	// stop may fail, since nothing may be running. The others may not.
	stop, start, remove [][]string
	advice              string
}

func (s Service) plan() (plan, error) {
	u, err := user.Current()
	if err != nil {
		return plan{}, err
	}
	if u.HomeDir, err = os.UserHomeDir(); err != nil {
		return plan{}, err
	}
	switch s.system {
	case "darwin":
		return s.launchd(u), nil
	case "windows":
		return s.taskScheduler(u), nil
	}
	dir, err := os.UserConfigDir()
	return s.systemd(dir), err
}

// Install replaces one that is there, and returns what to tell the user. If it fails, it leaves nothing.
func (s Service) Install(ctx context.Context) (string, error) {
	p, err := s.plan()
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(p.file), 0o700), os.MkdirAll(s.home.Path("logs"), 0o700)); err != nil {
		return "", err
	}
	_ = run(ctx, p.stop)
	if err := fsutil.WriteAtomic(p.file, p.content, 0o644); err != nil {
		return "", err
	}
	if err := run(ctx, p.start); err != nil {
		return "", errors.Join(fmt.Errorf("%w\nNothing was installed. Any other supervisor can run: hermes gateway run", err), os.Remove(p.file))
	}
	return fmt.Sprintf("Installed %s, from %s.\n%s", s.name, p.file, p.advice), nil
}

// Uninstall returns what to tell the user.
func (s Service) Uninstall(ctx context.Context) (string, error) {
	p, err := s.plan()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(p.file); errors.Is(err, fs.ErrNotExist) {
		return "No gateway is installed for this profile.", nil
	}
	_ = run(ctx, p.stop)
	if err := run(ctx, p.remove); err != nil {
		return "", err
	}
	return "Removed " + s.name + ".", os.Remove(p.file)
}

func run(ctx context.Context, commands [][]string) error {
	for _, words := range commands {
		if output, err := exec.CommandContext(ctx, words[0], words[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w %s", strings.Join(words, " "), err, strings.TrimSpace(string(output)))
		}
	}
	return nil
}
