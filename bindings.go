//go:build bindings

// Under this tag the program is only a generator, which `make bindings` runs.
package main

import (
	"context"
	"log"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"

	"hermes/bridge"
)

// Socket is bound only here, so that the socket's frames get TypeScript types too.
type Socket struct{}

// Frames is never called.
func (*Socket) Frames(bridge.Request) (f bridge.Frame) { return f }

// Streams is never called either.
func (*Socket) Streams(bridge.DeskStream, bridge.TerminalStreams, bridge.FilesStreams, bridge.ReviewStreams, bridge.VoiceStreams) {
}

// Here wails.Run writes frontend/wailsjs and opens no window.
func main() {
	bound := append(bridge.Services(context.Background(), nil), &Shell{}, &Socket{})
	if err := wails.Run(&options.App{Bind: bound}); err != nil {
		log.Fatal(err)
	}
}
