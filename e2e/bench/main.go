// Command bench measures the cost of an agent program itself, by running it
// against a model that answers at once. It compares Hermes with Crush, Codex and
// OpenCode if they are installed, and fails if Hermes misses a target.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

func main() {
	if err := bench(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench() error {
	known := []*agent{hermes(), crush(), codex(), openCode()}
	flag.StringVar(&known[0].program, "hermes", "build/bin/headless/hermes", "`path` of the headless Hermes")
	flag.StringVar(&known[1].program, "crush", "", "`path` of Crush (default: the one on PATH, if any)")
	flag.StringVar(&known[2].program, "codex", "", "`path` of Codex (default: the one on PATH, if any)")
	flag.StringVar(&known[3].program, "opencode", "", "`path` of OpenCode (default: the one on PATH, if any)")
	shots := flag.Int("shots", 21, "one-shot runs of each agent")
	tasks := flag.Int("tasks", 5, "runs with tool steps of each agent")
	steps := flag.Int("steps", 50, "tool steps in each of those runs")
	flag.Parse()
	if min(*shots, *tasks, *steps) < 1 {
		return errors.New("-shots, -tasks and -steps must be at least 1")
	}
	agents, err := installed(known)
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	l, err := openLab()
	if err != nil {
		return err
	}
	defer l.close()
	for _, a := range agents {
		if err := l.admit(ctx, a); err != nil {
			return err
		}
	}

	// The agents take turns, so that a busy spell on the machine hits them all.
	for round := range *shots + *tasks {
		for _, a := range agents {
			n, samples := 0, &a.shots
			if round >= *shots {
				n, samples = *steps, &a.tasks
			}
			s, err := l.run(ctx, a, n)
			if err != nil {
				return err
			}
			*samples = append(*samples, s)
		}
	}
	printFigures(os.Stdout, agents, *steps)
	for _, host := range l.refusedHosts() {
		fmt.Printf("Refused a request for %s.\n", host)
	}
	return checkTargets(os.Stdout, known[0], known[1], known[2])
}

// installed leaves out a peer that was neither named nor found.
func installed(known []*agent) ([]*agent, error) {
	var agents []*agent
	for _, a := range known {
		wanted := a.program
		if wanted == "" {
			wanted = a.command
		}
		path, err := exec.LookPath(wanted)
		if err != nil && a.program == "" {
			continue
		}
		if err == nil {
			a.program, err = filepath.Abs(path)
		}
		if err != nil {
			return nil, err
		}
		agents = append(agents, a)
	}
	return agents, nil
}
