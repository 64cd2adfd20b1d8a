package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"time"

	"hermes/backend/child"
)

// A tunnel is a connection made by the user's own ssh, which knows their
// config, keys, agent and jump hosts. It opens no port, and ssh ends by itself
// if this process dies, because its input closes.
type tunnel struct {
	net.Conn
	ssh    *exec.Cmd
	stderr strings.Builder
	ended  chan struct{}
}

func openTunnel(destination, address string) (*tunnel, error) {
	near, far := net.Pipe()
	t := &tunnel{Conn: near, ended: make(chan struct{})}
	// There is no terminal on which ssh could ask for a password or about an unknown host.
	t.ssh = child.Command(context.Background(), "ssh", "-o", "BatchMode=yes", "-W", address, "--", destination)
	t.ssh.Stdout, t.ssh.Stderr, t.ssh.WaitDelay = far, &t.stderr, time.Second
	stdin, err := t.ssh.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := t.ssh.Start(); err != nil {
		return nil, fmt.Errorf("ssh could not be started: %w", err)
	}
	go func() { _, _ = io.Copy(stdin, far) }()
	go func() {
		defer close(t.ended)
		_ = t.ssh.Wait()
		_ = far.Close()
	}()
	return t, nil
}

func (t *tunnel) Close() error {
	err := t.Conn.Close()
	_ = t.ssh.Process.Kill()
	<-t.ended
	return err
}

// failure closes the tunnel, and returns what ssh complained of, if anything.
func (t *tunnel) failure() error {
	_ = t.Close()
	said := strings.TrimSpace(t.stderr.String())
	switch {
	case said == "":
		return nil
	case strings.Contains(said, "Host key verification failed") || strings.Contains(said, "Permission denied"):
		said += "\nMake sure that ssh signs in there from a terminal without asking anything."
	case strings.Contains(said, "open failed"):
		said += "\nIs hermes dashboard running there, on that port?"
	}
	return errors.New(said)
}
