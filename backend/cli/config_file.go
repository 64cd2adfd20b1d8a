package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/redact"
)

func (p *Program) configShow(home config.Home, _ []string) error {
	cfg, err := config.Load(home)
	if err != nil {
		return err
	}
	var secrets redact.Masker
	secrets.Add(engine.Secrets(cfg)...)
	text, err := cfg.Shown(secrets.Mask, redact.Mark)
	if err == nil {
		_, err = fmt.Fprint(p.Stdout, printable(text))
	}
	return err
}

func (p *Program) configUnset(home config.Home, args []string) error {
	key, file := args[0], home.ConfigFile()
	unset := func() error { return config.Set(home, config.Unset(key)) }
	if name, ok := config.Variable(key); ok {
		key, file, unset = name, home.EnvFile(), func() error { return config.UnsetEnv(home, name) }
	}
	before, _ := os.ReadFile(file) // the edit reports a failure
	if err := unset(); err != nil {
		return err
	} else if after, _ := os.ReadFile(file); bytes.Equal(before, after) {
		return fmt.Errorf("%s is not set in %s", key, file)
	}
	_, err := fmt.Fprintf(p.Stdout, "Removed %s from %s\n", key, file)
	return err
}

func (p *Program) configCheck(home config.Home, _ []string) error {
	d := engine.Doctor(home)
	if d.Broken != nil {
		return d.Broken
	}
	for _, warning := range d.Warnings {
		fmt.Fprintln(p.Stderr, "Warning:", printable(d.Secrets.Mask(warning)))
	}
	if unread := d.Config.Unread(); len(unread) > 0 {
		fmt.Fprintf(p.Stderr, "Warning: this program does not read %s; they may be Python Hermes's, or misspelt\n", printable(strings.Join(unread, ", ")))
	}
	_, err := fmt.Fprintln(p.Stdout, "config.yaml and .env load.")
	return err
}

func (p *Program) configEdit(home config.Home, args []string) error {
	argv, err := p.editor()
	if err != nil {
		return err
	}
	// An editor would make it readable to all.
	if err := os.MkdirAll(home.Dir, 0o700); err != nil {
		return err
	} else if f, err := os.OpenFile(home.ConfigFile(), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = f.Close()
	}
	// Ctrl+C belongs to the editor, so no context ends it.
	editor := exec.Command(argv[0], append(argv[1:], home.ConfigFile())...)
	editor.Stdin, editor.Stdout, editor.Stderr = p.Stdin, p.Stdout, p.Stderr
	if err := editor.Run(); err != nil {
		return fmt.Errorf("the editor %s: %w", argv[0], err)
	}
	return p.configCheck(home, args)
}

func (p *Program) editor() ([]string, error) {
	named := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if _, err := exec.LookPath(named); err == nil { // its path may have spaces
		return []string{named}, nil
	} else if argv, err := shell.Fields(named, nil); err != nil || len(argv) > 0 {
		return argv, err
	}
	for _, name := range []string{"nano", "vi", "notepad"} {
		if _, err := exec.LookPath(name); err == nil && p.canAsk() {
			return []string{name}, nil
		}
	}
	return nil, errors.New("there is no editor to open; set EDITOR, or use hermes config set")
}
