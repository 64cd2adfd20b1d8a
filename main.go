//go:build !bindings

// Hermes is a personal agent: a desktop app and a command line on one engine.
package main

import (
	"os"

	"hermes/backend/cli"
	"hermes/frontend"
)

func main() {
	program := cli.Program{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Desktop: desktop(), Dashboard: dashboard, Voice: startVoice, Assets: frontend.Assets(),
	}
	os.Exit(program.Run(os.Args[1:]))
}
