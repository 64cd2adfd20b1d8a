package machine

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"hermes/backend/child"
)

//go:embed link.sh
var prelude string

const (
	// maxAnswer bounds what one question, or one file of a search, may bring.
	maxAnswer = 33 << 20
	// tellTime bounds a request that nothing can cancel, and closeTime the tidying up.
	tellTime  = 10 * time.Second
	closeTime = 5 * time.Second
)

// ErrLost says that a connection ended before its work did.
var ErrLost = errors.New("the connection was lost, so the outcome is unknown")

// link is the shell that stays open on the machine.
type link struct {
	route
	facts Facts
	// program and env are those of each connection, and tasks is the folder of their scripts.
	program, tasks string
	env            []string

	input   io.WriteCloser
	answers *bufio.Scanner
	mark    string
	turn    chan struct{} // holds a token during a request
	kill    context.CancelFunc
	ended   chan struct{}
	// complaints may be read once ended is closed.
	complaints tail
}

func dial(ctx context.Context, o Options) (*link, error) {
	r, err := o.Transport.route()
	if err != nil {
		return nil, err
	}
	l := &link{route: r, env: o.Env(), mark: rand.Text(), turn: make(chan struct{}, 1), ended: make(chan struct{})}
	if err := l.start(); err != nil {
		if r.release != nil {
			r.release()
		}
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.patience, fmt.Errorf("no answer in %v", r.patience))
	defer cancel()
	if err = l.greet(ctx, o.Dir); err == nil {
		return l, nil
	}
	if ctx.Err() != nil {
		l.kill()
	}
	if l.close(); errors.Is(err, ErrLost) {
		err = fmt.Errorf("%s\n%s", cmp.Or(strings.TrimSpace(string(l.complaints)), "the connection ended at once"), r.advice)
	}
	return nil, err
}

func (l *link) start() (err error) {
	if l.program, err = lookPath(l.link[0], l.env); err != nil {
		return err
	}
	output, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer feed.Close()
	ctx, kill := context.WithCancel(context.Background())
	cmd := l.command(ctx, l.link[1:])
	cmd.Stdout, cmd.Stderr, l.kill = feed, &l.complaints, kill
	if l.input, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		output.Close()
		return err
	}
	l.answers = pieces(output, l.mark)
	go func() {
		defer close(l.ended)
		_ = cmd.Wait() // the complaints say more
		kill()
		output.Close()
		if l.release != nil {
			l.release()
		}
	}()
	return nil
}

func (l *link) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := child.Apart(child.Command(ctx, l.program, args...))
	cmd.Env, cmd.WaitDelay = l.env, time.Second
	return cmd
}

// greet learns the facts. What a login script prints comes before the first NUL.
func (l *link) greet(ctx context.Context, dir string) error {
	_, _ = io.WriteString(l.input, prelude) // if it fails, so does the question
	answer, err := l.ask(ctx, `printf '\0%s' "$tasks" "$HOME" "$PWD" "$(command -v bash || echo sh)" "$(uname -sm)" "$(command -v python3 || command -v python)"`)
	if err != nil {
		return err
	}
	parts := strings.Split(answer, "\x00")
	if len(parts) < 7 {
		return errors.New("its shell is not a POSIX one")
	}
	parts = parts[len(parts)-6:]
	l.tasks, l.facts = parts[0], Facts{Home: cmp.Or(parts[1], "/"), Shell: parts[3], System: parts[4], Python: parts[5] != ""}
	l.facts.Dir = l.facts.Abs(parts[2], dir)
	_, err = l.ask(ctx, `[ -d "$1" ] || { echo "it has no folder $1, which terminal.cwd names"; exit 1; }`, l.facts.Dir)
	return err
}

func (l *link) open() bool {
	select {
	case <-l.ended:
		return false
	default:
		return true
	}
}

// ask leaves a request to finish by itself if ctx ends, since closing the link would end the tasks too.
func (l *link) ask(ctx context.Context, script string, args ...string) (string, error) {
	request := fmt.Sprintf("(set -- %s\n%s\n) </dev/null 2>&1; printf '%%03d%%s' $? %s\n", Quote(args...), script, l.mark)
	if strings.Contains(request, "\x00") {
		return "", errors.New("a path or command cannot hold a NUL character")
	}
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	answers := make(chan string, 1)
	go func() {
		defer func() { <-l.turn }()
		defer close(answers)
		if _, err := io.WriteString(l.input, request); err == nil && l.answers.Scan() {
			answers <- l.answers.Text()
		} else {
			l.close()
		}
	}()
	select {
	case answer := <-answers:
		cut := max(0, len(answer)-3)
		if code, err := strconv.Atoi(answer[cut:]); err != nil {
			return "", ErrLost
		} else if code != 0 {
			return "", &ExitError{code, answer[:cut]}
		}
		return answer[:cut], nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// tell is ask for what must happen even after an interrupt.
func (l *link) tell(script string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), tellTime, ErrLost)
	defer cancel()
	return l.ask(ctx, script, args...)
}

func (l *link) close() {
	l.input.Close()
	defer time.AfterFunc(closeTime, l.kill).Stop()
	<-l.ended
}

// pieces reads what comes before each mark.
func pieces(r io.Reader, mark string) *bufio.Scanner {
	s, searched := bufio.NewScanner(r), 0
	s.Buffer(nil, maxAnswer)
	s.Split(func(data []byte, _ bool) (int, []byte, error) {
		i := bytes.Index(data[searched:], []byte(mark))
		if i < 0 {
			searched = max(0, len(data)-len(mark))
			return 0, nil, nil
		}
		i, searched = i+searched, 0
		return i + len(mark), data[:i], nil
	})
	return s
}

// tail keeps the end of what a program complains of.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 2000
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(p), nil
}

// lookPath takes Podman for Docker where there is only that.
func lookPath(name string, env []string) (string, error) {
	found, err := child.LookPath(name, "", env)
	if err != nil && name == "docker" {
		if podman, err := child.LookPath("podman", "", env); err == nil {
			return podman, nil
		}
	}
	return found, err
}
