//go:build desktop && !bindings

package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/logger"
	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"hermes/backend/engine"
	"hermes/bridge"
	"hermes/frontend"
)

func (s *Shell) quit() {
	<-s.ready
	window.Quit(s.ctx)
}

func desktop() func(context.Context, *engine.Engine) error { return openWindow }

func openWindow(ctx context.Context, e *engine.Engine) error {
	assets := frontend.Assets()
	if _, err := fs.Stat(assets, "index.html"); err != nil {
		return bridge.ErrNoFrontEnd
	}
	if err := prepareDisplay(); err != nil {
		return err
	}
	server, err := bridge.Listen(e, 0, nil)
	if err != nil {
		return err
	}
	defer server.Close()

	calls, cancel := context.WithCancel(ctx)
	defer cancel()
	shell := &Shell{server: server, ready: make(chan struct{})}
	app := &options.App{
		Title: "Hermes", Width: 1200, Height: 800, MinWidth: 640, MinHeight: 480,
		AssetServer:              &assetserver.Options{Assets: assets, Middleware: server.Harden},
		Bind:                     append(bridge.Services(calls, e), shell),
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: true},
		EnableDefaultContextMenu: true,
		LogLevelProduction:       logger.ERROR,
		OnStartup: func(windowCtx context.Context) {
			shell.ctx = windowCtx
			close(shell.ready)
		},
	}
	if runtime.GOOS == "darwin" { // where copy and paste work only through a menu
		app.Menu = menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
	}
	defer context.AfterFunc(ctx, shell.quit)()
	return wails.Run(app)
}

func prepareDisplay() error {
	if runtime.GOOS != "linux" {
		return nil
	}
	if os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display to open the window on; use `hermes dashboard` instead")
	}
	// With NVIDIA's driver, WebKit's DMA-BUF renderer leaves the window blank.
	const setting = "WEBKIT_DISABLE_DMABUF_RENDERER"
	if _, err := os.Stat("/sys/module/nvidia"); err == nil && os.Getenv(setting) == "" {
		return os.Setenv(setting, "1")
	}
	return nil
}
