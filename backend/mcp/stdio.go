package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes/backend/fsutil"
	"hermes/backend/terminal"
)

const (
	maxMessage = 32 << 20
	// exitGrace is how long a program has to notice that its input has ended.
	exitGrace = 300 * time.Millisecond
)

// inherited are the variables that any program needs. A server is other people's code, so the rest must be named in its env.
const inherited = `PATH HOME USER LOGNAME SHELL TERM LANG TZ TMPDIR DISPLAY WAYLAND_DISPLAY DOCKER_HOST
	HTTP_PROXY HTTPS_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE
	APPDATA LOCALAPPDATA COMSPEC HOMEDRIVE HOMEPATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
	SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`

func (s *Server) environment() []string {
	names := strings.Fields(inherited)
	env := slices.DeleteFunc(s.pool.Env(), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		return !slices.Contains(names, name) && !strings.HasPrefix(name, "LC_") && !strings.HasPrefix(name, "XDG_")
	})
	for name, value := range s.Spec.Env {
		env = append(env, name+"="+value)
	}
	return env
}

// stdio starts the server's program.
func (l *link) stdio() (sdk.Transport, error) {
	spec, said := l.server.Spec, &lastWords{}
	argv := append([]string{spec.Command}, spec.Args...)
	for i, word := range argv {
		if strings.HasPrefix(word, "~/") {
			argv[i] = fsutil.Abs("", word)
		}
	}
	dir, _ := os.Getwd()
	if dir = fsutil.Abs(dir, spec.Cwd); spec.Cwd != "" && !fsutil.IsDir(dir) {
		return nil, fmt.Errorf("its cwd, %s, is not a folder", dir)
	}
	output, stdout := io.Pipe()
	program, err := terminal.StartPiped(terminal.PipedOptions{Argv: argv, Env: l.server.environment(), Dir: dir, Stdout: stdout, Stderr: said})
	if err != nil {
		return nil, err
	}
	messages, sifted := io.Pipe()
	input := &programInput{WriteCloser: program.Input, link: l}
	l.parts.Go(func() {
		program.Wait()
		stdout.Close()
	})
	l.parts.Go(func() {
		defer sifted.Close()
		defer output.Close()
		if err := sift(sifted, output, said); err != nil {
			l.end(fmt.Errorf("it sent a message larger than the limit of %d MiB", maxMessage>>20))
		} else if code := program.Wait(); !input.closed.Load() {
			l.end(exitError(spec.Command, code, l.server.pool.Secrets.Mask(said.String())))
		}
	})
	l.atEnd(func() {
		if l.settled() && l.failure == nil {
			program.Stop(exitGrace)
		} else { // it has never listened, and has nothing to save
			program.Stop(0)
		}
	})
	return &sdk.IOTransport{Reader: messages, Writer: input, MaxLineLength: maxMessage}, nil
}

// programInput lets a write that fails wait for the better reason, which is how the program ended.
type programInput struct {
	io.WriteCloser
	link   *link
	closed atomic.Bool
}

func (in *programInput) Write(data []byte) (int, error) {
	n, err := in.WriteCloser.Write(data)
	if err != nil && !in.closed.Load() {
		select {
		case <-in.link.ctx.Done():
		case <-time.After(5 * time.Second):
		}
	}
	return n, err
}

func (in *programInput) Close() error {
	in.closed.Store(true)
	return in.WriteCloser.Close()
}

// sift passes on the messages alone. Many programs also print a banner or their log, which would end the connection.
func sift(messages io.Writer, output io.Reader, rest io.Writer) error {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		line, to := bytes.Trim(lines.Bytes(), "\ufeff \t\r"), rest
		if bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) && json.Valid(line) {
			to = messages
		}
		_, _ = fmt.Fprintf(to, "%s\n", line) // with no reader left, the output must still be drained
	}
	return lines.Err()
}

func exitError(command string, code int, said string) error {
	const notFound = 127
	switch {
	case code == notFound && strings.Contains(said, command+": not found") && strings.Contains(command, " "):
		return fmt.Errorf("there is no program %q; command takes the program alone, and args the rest", command)
	case code == notFound && strings.Contains(said, command+": not found"):
		return fmt.Errorf("there is no program %q; install it, or give its full path", command)
	case said == "":
		return fmt.Errorf("its program ended with exit code %d", code)
	}
	lines := strings.Split(said, "\n")
	return fmt.Errorf("its program ended with exit code %d, after printing:\n%s", code, strings.Join(lines[max(0, len(lines)-12):], "\n"))
}

// lastWords keeps the end of what a program printed.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *lastWords) Write(data []byte) (int, error) {
	const kept = 4 << 10
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.text = append(w.text, data...); len(w.text) > kept {
		// Part of a line may be part of a secret, which could not be masked.
		_, w.text, _ = bytes.Cut(w.text[len(w.text)-kept:], []byte("\n"))
	}
	return len(data), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.ToValidUTF8(strings.TrimSpace(string(w.text)), "?")
}
