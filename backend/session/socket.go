package session

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"hermes/backend/chat"
)

// request opens a connection to a turn's owner. With an order the reply is one
// outcome; without, it is batches of events until the turn ends.
type request struct {
	Conversation string `json:"conversation"`
	Order        *order `json:"order,omitempty"`
}

type outcome struct {
	Error string `json:"error,omitempty"`
	// Gone is set if the turn ended before the order arrived.
	Gone bool `json:"gone,omitempty"`
}

// listen returns the path of this process's socket, which it opens on first use.
func (p *peers) listen() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.listener == nil {
		// A socket's path is limited to about 100 bytes, which a home can exceed.
		// Only this user can enter the folder.
		dir, err := os.MkdirTemp("", "hermes-")
		if err != nil {
			return "", err
		}
		listener, err := net.Listen("unix", filepath.Join(dir, "s"))
		if err != nil {
			return "", errors.Join(err, os.Remove(dir))
		}
		p.listener = listener
		p.tasks.Go(func() {
			defer os.Remove(dir)
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				p.tasks.Go(func() { p.serve(conn) })
			}
		})
	}
	return p.listener.Addr().String(), nil
}

// clearSocket removes the socket that a conversation's last writer left in the
// temporary folder, if that process was killed.
func (p *peers) clearSocket(id string) {
	name, _ := os.ReadFile(p.turnPath(id))
	socket := string(name)
	if info, err := os.Lstat(socket); err != nil || info.Mode().Type() != fs.ModeSocket {
		return
	}
	if conn, err := net.Dial("unix", socket); err == nil {
		_ = conn.Close()
	} else if os.Remove(socket) == nil {
		_ = os.Remove(filepath.Dir(socket))
	}
}

func (p *peers) owns(socket string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.listener != nil && p.listener.Addr().String() == socket
}

func (p *peers) close() {
	p.mu.Lock()
	if p.listener != nil {
		_ = p.listener.Close()
	}
	p.mu.Unlock()
	p.tasks.Wait()
}

func (p *peers) serve(conn net.Conn) {
	defer conn.Close()
	ctx, cancel := context.WithCancel(p.manager.ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	var req request
	if json.NewDecoder(conn).Decode(&req) != nil {
		return
	}
	s, err := p.manager.Open(req.Conversation)
	if err != nil {
		return
	}
	defer s.Release()
	out := json.NewEncoder(conn)
	if req.Order != nil {
		var result outcome
		if err := s.carryOut(*req.Order, true); err != nil {
			result = outcome{Error: err.Error(), Gone: errors.Is(err, ErrBusy)}
		}
		_ = out.Encode(result)
		return
	}
	p.tasks.Go(func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	})
	for batch := range s.Watch(ctx) {
		if out.Encode(batch) != nil || endsIdle(batch) {
			return
		}
	}
}

func endsIdle(batch []chat.Event) (idle bool) {
	for _, e := range batch {
		if e.State != nil {
			idle = e.State.Activity.Status == chat.Idle
		} else if e.Activity != nil {
			idle = e.Activity.Status == chat.Idle
		}
	}
	return idle
}

// dial sends a request to the process that runs a conversation's turn. The
// connection closes when ctx ends.
func (p *peers) dial(ctx context.Context, req request) (*json.Decoder, error) {
	socket, err := os.ReadFile(p.turnPath(req.Conversation))
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", string(socket))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return json.NewDecoder(conn), json.NewEncoder(conn).Encode(req)
}

// forward returns ErrBusy if no process took the order, so that it can be given again.
func (p *peers) forward(ctx context.Context, id string, o order) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	in, err := p.dial(ctx, request{id, &o})
	if err != nil {
		return ErrBusy
	}
	var result outcome
	switch err := in.Decode(&result); {
	case err != nil:
		return errors.New("the process that runs this chat did not answer")
	case result.Gone:
		return ErrBusy
	case result.Error != "":
		return errors.New(result.Error)
	}
	return nil
}
