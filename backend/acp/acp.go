// Package acp is the surface for editors, which speak the Agent Client Protocol.
//
// An editor's session is a conversation like any other. A thread follows its
// state, and sends the editor whatever that has not had yet.
package acp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"hermes/backend/config"
	"hermes/backend/engine"
)

// Options is what Serve needs.
type Options struct {
	In      io.Reader
	Out     io.Writer
	Version string
	// Open starts an engine that has these MCP servers besides the user's own.
	Open func(map[string]config.MCPServer) (*engine.Engine, error)
}

// agent answers an editor's requests, which may come at the same time.
type agent struct {
	options Options
	// life ends with the connection.
	life context.Context
	out  *output
	// first is the engine with no servers of the editor's.
	first *engine.Engine

	mu   sync.Mutex
	conn *sdk.AgentSideConnection
	// engines has one for each set of servers, so that no session gets another project's.
	engines map[string]*engine.Engine
	threads map[sdk.SessionId]*thread
}

// Serve returns when the editor leaves or ctx ends, once all its work has stopped.
func Serve(ctx context.Context, o Options) (err error) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	a := &agent{options: o, life: ctx, out: &output{to: o.Out}, engines: map[string]*engine.Engine{}, threads: map[sdk.SessionId]*thread{}}
	if a.first, err = a.engine(map[string]config.MCPServer{}); err != nil {
		return err
	}
	in := &meter{from: o.In}
	a.mu.Lock()
	a.conn = sdk.NewAgentSideConnection(a, a.out, in)
	a.mu.Unlock()
	select {
	case <-a.conn.Done():
		err = in.err()
	case <-ctx.Done():
	}
	end()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, e := range a.engines {
		err = errors.Join(err, e.Close())
	}
	return err
}

// editorsOwn are the commands for what an editor does by itself, or that need a keyboard or a microphone.
const editorsOwn = "new clear resume sessions branch image copy palette queue steer busy voice wake"

func (a *agent) engine(servers map[string]config.MCPServer) (*engine.Engine, error) {
	key, _ := json.Marshal(servers)
	a.mu.Lock()
	defer a.mu.Unlock()
	if e := a.engines[string(key)]; e != nil || a.life.Err() != nil {
		return e, a.life.Err()
	}
	e, err := a.options.Open(servers)
	if err != nil {
		return nil, err
	}
	if err := e.Sessions.Follow(); err != nil {
		slog.Warn("chats that run in other processes will not update live", "error", err)
	}
	e.Commands.Remove(strings.Fields(editorsOwn)...)
	a.engines[string(key)] = e
	return e, nil
}

func (a *agent) Initialize(_ context.Context, r sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	methods := []sdk.AuthMethod{}
	if r.ClientCapabilities.Auth.Terminal {
		methods = append(methods, sdk.AuthMethod{Terminal: &sdk.AuthMethodTerminalInline{
			Type: "terminal", Id: "setup", Name: "Connect a model", Args: []string{"--setup"},
		}})
	}
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "hermes", Title: new("Hermes"), Version: a.options.Version},
		AuthMethods:     methods,
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			McpCapabilities:    sdk.McpCapabilities{Http: true, Sse: true},
			SessionCapabilities: sdk.SessionCapabilities{
				List: &sdk.SessionListCapabilities{}, Resume: &sdk.SessionResumeCapabilities{},
				Close: &sdk.SessionCloseCapabilities{}, Delete: &sdk.SessionDeleteCapabilities{},
			},
		},
	}, nil
}

// Authenticate has nothing to do, since --setup has by then. It only says whether that worked.
func (a *agent) Authenticate(context.Context, sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	return sdk.AuthenticateResponse{}, needsModel(a.first)
}

func (*agent) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

func (*agent) SetSessionConfigOption(context.Context, sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
	return sdk.SetSessionConfigOptionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionSetConfigOption)
}

// The protocol's codes. Editors show an error's message, which the SDK's own constructors leave bare.
const (
	codeInvalid  = -32602
	codeFailed   = -32603
	codeSignIn   = -32000
	codeNotFound = -32002
)

func refuse(code int, message string) error { return sdk.NewRequestError(code, message, nil) }

func needsModel(e *engine.Engine) error {
	if !e.HasModel() {
		return refuse(codeSignIn, "Hermes has no model yet. Run `hermes model` in a terminal.")
	}
	return nil
}
