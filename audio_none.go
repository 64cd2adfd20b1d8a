//go:build desktop && !cgo && !bindings

package main

import "hermes/backend/engine"

// startVoice leaves voice off, since the sound library needs cgo. Windows can have a window without.
func startVoice(*engine.Engine) {}
