//go:build !bindings

package main

import (
	"context"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/pkg/browser"

	"hermes/backend/cli"
	"hermes/backend/engine"
	"hermes/backend/remote"
	"hermes/bridge"
	"hermes/frontend"
)

// tokenVar keeps a dashboard's token the same from one start to the next.
const tokenVar = "HERMES_DASHBOARD_TOKEN"

// dashboard serves the front end to a browser until ctx ends.
func dashboard(ctx context.Context, e *engine.Engine, s cli.Serving) error {
	assets, token := frontend.Assets(), e.Settings.LastGood().Env(tokenVar)
	if err := remote.CheckToken(token); token != "" && err != nil {
		return fmt.Errorf("%s: %w", tokenVar, err)
	}
	server, err := bridge.Listen(e, bridge.Options{Host: s.Host, Port: int(s.Port), Exposed: s.Insecure, Secret: token, Assets: assets})
	if err != nil {
		return fmt.Errorf("%w; choose another with --port", err)
	}
	defer server.Close()
	fmt.Println(server.URL())
	if _, err := fs.Stat(assets, "index.html"); err != nil {
		fmt.Fprintln(os.Stderr, "Warning:", bridge.ErrNoFrontEnd)
	}
	fmt.Fprintln(os.Stderr, "Whoever has this address can run commands as you. Press Ctrl+C to stop.")

	if !s.NoOpen {
		// Any user can read a command line, so the browser is given a private
		// file that leads to the address, and not the address itself.
		page := e.Home.Path("run", fmt.Sprintf("dashboard-%d.html", os.Getpid()))
		defer os.Remove(page)
		defer time.AfterFunc(time.Minute, func() { _ = os.Remove(page) }).Stop()
		go func() {
			if err := openThrough(page, server.URL()); err != nil {
				fmt.Fprintln(os.Stderr, "No browser could be started; open the address yourself.")
			}
		}()
	}
	<-ctx.Done()
	return nil
}

func openThrough(page, url string) error {
	if err := os.MkdirAll(filepath.Dir(page), 0o700); err != nil {
		return err
	}
	content := `<!doctype html><meta http-equiv="refresh" content="0;url=` + html.EscapeString(url) + `">`
	if err := os.WriteFile(page, []byte(content), 0o600); err != nil {
		return err
	}
	return browser.OpenFile(page)
}
