// Command lab trains and measures the wake word. It needs Debian or Ubuntu, and
// runs from the repository's root, by `make wake-train` and `make wake-bench`.
//
//	lab train        writes the stock head, with its threshold set on the tune split
//	lab tune         measures the stock head on the tune split
//	lab test         measures it on the test split, and fails if it misses a target
//	lab teach-tune   measures heads that the single voices of the tune split have taught
//	lab teach-test   does the same on the test split
//	lab stand-in     trains for a phrase that a person says, and measures on her
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"

	"hermes/backend/voice/wake/internal/speech"
)

const assetsDir = "backend/voice/wake/assets/files"

type lab struct {
	ctx     context.Context
	dir     string // holds downloads, and what is slow to make
	network *speech.Network
	lexicon lexicon
}

func main() {
	log.SetFlags(log.Ltime)
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	l := &lab{ctx: ctx, dir: "build/tools/wake"}
	commands := map[string]func() error{
		"train":      l.trainStock,
		"tune":       func() error { return l.measure(tune) },
		"test":       func() error { return l.measure(test) },
		"teach-tune": func() error { return l.measureTeaching(tune) },
		"teach-test": func() error { return l.measureTeaching(test) },
		"stand-in":   l.tryStandIn,
	}
	if len(args) != 1 || commands[args[0]] == nil {
		return errors.New("usage: lab train|tune|test|teach-tune|teach-test|stand-in")
	}
	onnx, err := os.ReadFile(filepath.Join(assetsDir, speech.File))
	if err != nil {
		return err
	}
	if l.network, err = speech.Parse(onnx); err != nil {
		return err
	}
	if l.lexicon, err = readLexicon(); err != nil {
		return err
	}
	if err := l.unpack("fortunes"); err != nil {
		return err
	}
	return commands[args[0]]()
}
