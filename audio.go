//go:build desktop && cgo && !bindings

package main

import (
	"hermes/backend/engine"
	"hermes/backend/voice/device"
	"hermes/backend/voice/wake/assets"
)

func startVoice(e *engine.Engine) { e.StartVoice(device.System{}, assets.Files()) }
