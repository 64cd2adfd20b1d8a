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
	"github.com/wailsapp/wails/v2/pkg/options/linux"

	"hermes/backend/engine"
	"hermes/backend/instance"
	"hermes/backend/tray/icon"
	"hermes/bridge"
	"hermes/frontend"
)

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
	win := &native{shell: shell}
	bar, err := menuBar(win)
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
		// Drawing without the GPU is Wails's default only while there are no options for Linux.
		Linux: &linux.Options{Icon: icon.Look{}.PNG(), WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		OnStartup: func(windowCtx context.Context) {
			shell.ctx = windowCtx
			close(shell.ready)
		},
	}
	defer reside(ctx, e, only, win, app)()
	defer context.AfterFunc(ctx, win.Quit)()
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
