//go:build !(desktop && cgo) && !bindings

package main

import "hermes/backend/engine"

// startVoice leaves voice off, since the sound library needs cgo. The headless build has none, and a window on Windows may not.
func startVoice(*engine.Engine) {}
