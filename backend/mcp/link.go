package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	defaultConnectTimeout = time.Minute
	// handshakeVersion is the last version of the protocol that opens with initialize.
	handshakeVersion = "2025-11-25"
)

var errStopped = errors.New("it was stopped")

// link is one try at connecting, and the connection that it made.
type link struct {
	server *Server
	// ctx ends with the connection, and its cause says why.
	ctx context.Context
	end context.CancelCauseFunc
	// dropped is set if we ended it, so that no fault is to be shown.
	dropped atomic.Bool
	// parts are the goroutines that clear up once ctx has ended, and gone is closed after them.
	parts sync.WaitGroup
	gone  chan struct{}

	// ready is closed once session, or else failure and failedAt, are set.
	ready    chan struct{}
	session  *sdk.ClientSession
	failure  error
	failedAt time.Time

	// refusal is set once a call has been refused for want of a sign-in, or of a wider one.
	refusal atomic.Pointer[error]

	// stale is set from the server's word that its tools changed until they are asked for.
	stale     atomic.Bool
	relisting sync.Mutex
}

// newLink connects once the previous link has gone, since a program may hold a port or a lock.
func (s *Server) newLink(previous *link) *link {
	l := &link{server: s, ready: make(chan struct{}), gone: make(chan struct{})}
	l.ctx, l.end = context.WithCancelCause(s.ctx)
	started := s.pool.start(func() {
		defer close(l.gone)
		if previous != nil {
			<-previous.gone
		}
		l.run()
		l.parts.Wait()
	})
	if !started {
		l.fail(errStopped)
	}
	return l
}

func (l *link) settled() bool {
	select {
	case <-l.ready:
		return true
	default:
		return false
	}
}

// spent reports whether it is time for a new link.
func (l *link) spent() bool {
	if l.dropped.Load() {
		return true
	}
	// Another process may have signed in, and asking again costs little.
	return l.settled() && l.ctx.Err() != nil && (time.Since(l.failedAt) > retryAfter || errors.Is(l.failure, ErrSignIn))
}

func (l *link) fail(err error) {
	l.end(err)
	l.failure, l.failedAt = context.Cause(l.ctx), time.Now()
	close(l.ready)
}

func (l *link) run() {
	s := l.server
	s.pool.changed()
	defer s.pool.changed()
	limit := cmp.Or(s.Spec.ConnectTimeout, defaultConnectTimeout)
	overdue := time.AfterFunc(limit, func() { l.end(fmt.Errorf("it did not answer within %v, its connect_timeout", limit)) })
	err := l.open()
	if overdue.Stop(); err != nil {
		l.fail(plain(err))
	} else {
		close(l.ready)
		s.pool.changed()
		l.end(plain(cmp.Or(l.session.Wait(), errors.New("it closed the connection"))))
	}
	if l.session != nil {
		_ = l.session.Close() // it is of no use either way
	}
	if s.ctx.Err() == nil && !l.dropped.Load() {
		s.pool.Log.Warn("an MCP server is down", "server", s.Name, "error", context.Cause(l.ctx))
	}
}

// open tries the handshake before the newer discovery, because many servers quit if anything else comes first.
func (l *link) open() error {
	err := Check(l.server.Spec)
	if err != nil {
		return err
	}
	err = l.dial(handshakeVersion)
	refusals := []int64{sdk.CodeUnsupportedProtocolVersion, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidRequest, jsonrpc.CodeInvalidParams}
	if refused, ok := errors.AsType[*jsonrpc.Error](err); ok && slices.Contains(refusals, refused.Code) {
		err = l.dial("")
	}
	if err != nil {
		return err
	}
	return l.list(l.ctx)
}

func (l *link) dial(version string) (err error) {
	s, transport := l.server, l.stdio
	if s.Spec.URL != "" {
		transport = l.http
	}
	t, err := transport()
	if err != nil {
		return err
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "hermes", Title: "Hermes", Version: s.pool.Version}, &sdk.ClientOptions{
		Capabilities:                &sdk.ClientCapabilities{},
		ElicitationHandler:          s.elicit,
		ProgressNotificationHandler: s.progress,
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {
			if !l.stale.Swap(true) {
				s.pool.start(func() { l.relist(l.ctx) })
			}
		},
	})
	l.session, err = client.Connect(l.ctx, boundTransport{t, l}, &sdk.ClientSessionOptions{ProtocolVersion: version})
	return err
}

// boundTransport closes its connection when the link ends. Closing the session would wait for the calls under way.
type boundTransport struct {
	sdk.Transport
	link *link
}

func (t boundTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	if err == nil {
		t.link.atEnd(func() { conn.Close() })
	}
	return conn, err
}

func (l *link) atEnd(clearUp func()) {
	l.parts.Go(func() {
		<-l.ctx.Done()
		clearUp()
	})
}
