package terminal

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// Piped is a program that Hermes talks to over its standard streams. All that
// it starts ends with it, and with Hermes, however that ends.
type Piped struct {
	Input io.WriteCloser

	job      job
	lifeline lifeline
}

// PipedOptions say what to run. The program is looked for in the PATH of Env.
type PipedOptions struct {
	Argv, Env      []string
	Dir            string
	Stdout, Stderr io.Writer
}

// StartPiped starts a program. The caller must stop it, even if it ends by itself.
func StartPiped(o PipedOptions) (*Piped, error) {
	argv := pipedArgv(o.Argv)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = o.Env, o.Dir, o.Stdout, o.Stderr
	cmd.SysProcAttr, cmd.WaitDelay = isolated(false), drainGrace
	begin, err := tether(cmd)
	if err != nil {
		return nil, err
	}
	defer begin()
	p := &Piped{job: job{cmd: cmd, exited: make(chan struct{})}}
	p.job.drained, p.job.done = p.job.exited, p.job.exited // Wait drains the output
	if p.Input, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if p.job.family, err = adopt(cmd.Process.Pid); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot keep hold of %s: %w", o.Argv[0], err), cmd.Process.Kill(), cmd.Wait())
	}
	p.lifeline.hold([]*job{&p.job})
	go func() {
		_ = cmd.Wait() // the state says it all
		p.job.code = exitCode(cmd.ProcessState)
		p.job.family.orphan()
		close(p.job.exited)
	}()
	return p, nil
}

// Wait returns the exit code once the program has ended and its output has been passed on.
func (p *Piped) Wait() int {
	<-p.job.exited
	return p.job.code
}

// Stop closes the program's input, asks it to end if it is still there after grace, and then forces it.
func (p *Piped) Stop(grace time.Duration) {
	p.Input.Close()
	await(grace, p.job.exited)
	if p.job.family.alive() {
		p.job.stop(killGrace)
	}
	p.job.family.release()
	p.lifeline.close()
}
