package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes/backend/chat"
)

const (
	defaultTimeout = 5 * time.Minute
	// maxListed bounds a list of resources or prompts.
	maxListed = 1000
)

// Caller is who a server may turn to during a call.
type Caller struct {
	// Chat tells the calls of one conversation from those of another.
	Chat string
	// Progress and Ask may be nil.
	Progress func(line string)
	Ask      func(context.Context, chat.Question) (chat.Answer, error)
}

type caller struct {
	Caller
	ctx context.Context
}

// use makes a request within the server's timeout, connecting first if need be.
func use[R any](ctx context.Context, s *Server, request func(context.Context, *link) (R, error)) (result R, err error) {
	limit := cmp.Or(s.Spec.Timeout, defaultTimeout)
	for range 2 {
		var l *link
		if l, err = s.connected(ctx); err != nil {
			return result, fmt.Errorf("the MCP server %s is not available: %w", s.Name, err)
		}
		timed, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not answer within %v, its timeout, so the outcome is unknown", limit))
		result, err = request(timed, l)
		late := context.Cause(timed)
		cancel()
		switch {
		case err == nil:
			return result, nil
		case late != nil:
			err = late
		case errors.Is(err, sdk.ErrSessionMissing): // it has forgotten us, and so did nothing
			l.dropped.Store(true)
			l.end(err)
			continue
		case errors.Is(err, ErrSignIn):
			l.refusal.Store(new(plain(err)))
			s.pool.changed()
		case l.ctx.Err() != nil:
			err = fmt.Errorf("it went down, so the outcome is unknown; the next call starts it again. The cause: %w", context.Cause(l.ctx))
		}
		break
	}
	return result, fmt.Errorf("the MCP server %s failed: %w", s.Name, plain(err))
}

// Call runs one of the server's tools.
func (s *Server) Call(ctx context.Context, name string, args map[string]any, from Caller) (*sdk.CallToolResult, error) {
	return use(ctx, s, func(ctx context.Context, l *link) (*sdk.CallToolResult, error) {
		params, token := &sdk.CallToolParams{Name: name, Arguments: args}, rand.Text()
		params.SetProgressToken(token)
		s.mu.Lock()
		s.callers[token] = &caller{from, ctx}
		s.mu.Unlock()
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.callers, token)
		}()
		result, err := l.session.CallTool(ctx, params)
		if err == nil {
			l.relist(ctx)
		}
		return result, err
	})
}

func (s *Server) progress(_ context.Context, req *sdk.ProgressNotificationClientRequest) {
	p := req.Params
	if p == nil {
		return
	}
	line := fmt.Sprint(p.Progress)
	if p.Total > 0 {
		line += fmt.Sprint(" of ", p.Total)
	}
	s.mu.Lock()
	defer s.mu.Unlock() // so that nothing is shown once the call has returned
	if c := s.callers[fmt.Sprint(p.ProgressToken)]; c != nil && c.Progress != nil {
		c.Progress(strings.TrimSpace(line+" "+p.Message) + "\n")
	}
}

func collect[T any](all iter.Seq2[*T, error]) (list []*T, err error) {
	for item, err := range all {
		if err != nil {
			return nil, err
		}
		if list = append(list, item); len(list) == maxListed {
			break
		}
	}
	return list, nil
}

// Resources lists what can be read.
func (s *Server) Resources(ctx context.Context) ([]*sdk.Resource, error) {
	return use(ctx, s, func(ctx context.Context, l *link) ([]*sdk.Resource, error) {
		return collect(l.session.Resources(ctx, nil))
	})
}

// Templates lists the patterns of further addresses that can be read.
func (s *Server) Templates(ctx context.Context) ([]*sdk.ResourceTemplate, error) {
	return use(ctx, s, func(ctx context.Context, l *link) ([]*sdk.ResourceTemplate, error) {
		return collect(l.session.ResourceTemplates(ctx, nil))
	})
}

// Read returns a resource.
func (s *Server) Read(ctx context.Context, uri string) (*sdk.ReadResourceResult, error) {
	return use(ctx, s, func(ctx context.Context, l *link) (*sdk.ReadResourceResult, error) {
		return l.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
	})
}

// Prompts lists the server's prompts.
func (s *Server) Prompts(ctx context.Context) ([]*sdk.Prompt, error) {
	return use(ctx, s, func(ctx context.Context, l *link) ([]*sdk.Prompt, error) { return collect(l.session.Prompts(ctx, nil)) })
}

// Prompt returns one, filled in.
func (s *Server) Prompt(ctx context.Context, name string, args map[string]string) (*sdk.GetPromptResult, error) {
	return use(ctx, s, func(ctx context.Context, l *link) (*sdk.GetPromptResult, error) {
		return l.session.GetPrompt(ctx, &sdk.GetPromptParams{Name: name, Arguments: args})
	})
}
