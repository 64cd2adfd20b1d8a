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
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"hermes/backend/engine"
	"hermes/backend/instance"
	"hermes/bridge"
	"hermes/frontend"
)

func (s *Shell) quit() {
	<-s.ready
	window.Quit(s.ctx)
}

func (s *Shell) knocked(knock instance.Knock) {
	<-s.ready
	window.WindowUnminimise(s.ctx)
	window.WindowShow(s.ctx)
	if knock.Dir != "" {
		window.EventsEmit(s.ctx, "folder", knock.Dir)
	}
}

func desktop() func(context.Context, *engine.Engine, *instance.Instance) error { return openWindow }

func openWindow(ctx context.Context, e *engine.Engine, only *instance.Instance) error {
	assets := frontend.Assets()
	if _, err := fs.Stat(assets, "index.html"); err != nil {
		return bridge.ErrNoFrontEnd
	}
	if err := prepareDisplay(); err != nil {
		return err
	}
	server, err := bridge.Listen(e, bridge.Options{})
	if err != nil {
		return err
	}
	defer server.Close()
	server.Reattach()
	startVoice(e)

	calls, cancel := context.WithCancel(ctx)
	defer cancel()
	shell := &Shell{server: server, home: e.Home, ready: make(chan struct{})}
	go func() {
		if err := only.Answer(calls, shell.knocked); err != nil {
			e.Log.Warn("a second launch will not reach this window", "error", err)
		}
	}()
	bar, err := menuBar(shell)
	if err != nil {
		return err
	}
	app := &options.App{
		Title: "Hermes", Width: 1200, Height: 800, MinWidth: 640, MinHeight: 480, Menu: bar,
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
