//go:build !desktop && !bindings

package main

import (
	"context"

	"hermes/backend/engine"
	"hermes/backend/instance"
)

// desktop is nil in this build, which links no webview.
func desktop() func(context.Context, *engine.Engine, *instance.Instance) error { return nil }
