package acp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/session"
	"hermes/backend/store"
)

func (a *agent) NewSession(_ context.Context, r sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	e, err := a.engineFor(r.Cwd, r.McpServers)
	if err == nil {
		err = needsModel(e)
	}
	if err != nil {
		return sdk.NewSessionResponse{}, err
	}
	t := a.adopt(e, e.NewChat(filepath.Clean(r.Cwd)))
	introduced := a.out.sent(string(t.id))
	go func() {
		select {
		case <-introduced:
			t.follow()
		case <-t.life.Done():
		}
	}()
	return sdk.NewSessionResponse{SessionId: t.id, Modes: modes(false)}, nil
}

func (a *agent) LoadSession(_ context.Context, r sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	state, err := a.reopen(r.SessionId, r.Cwd, r.McpServers, true)
	return sdk.LoadSessionResponse{Modes: state}, err
}

func (a *agent) ResumeSession(_ context.Context, r sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	state, err := a.reopen(r.SessionId, r.Cwd, r.McpServers, false)
	return sdk.ResumeSessionResponse{Modes: state}, err
}

// reopen takes up a stored conversation in the editor's folder.
func (a *agent) reopen(id sdk.SessionId, dir string, servers []sdk.McpServer, replay bool) (*sdk.SessionModeState, error) {
	e, err := a.engineFor(dir, servers)
	if err != nil {
		return nil, err
	}
	s, err := e.Sessions.Open(string(id))
	if err != nil {
		return nil, refuse(codeNotFound, err.Error())
	}
	state := s.State()
	if dir = filepath.Clean(dir); dir != state.Chat.Dir {
		if err := s.Update(func(c *chat.Conversation) { c.Dir = dir }); err != nil {
			s.Release()
			return nil, refuse(codeFailed, err.Error())
		}
	}
	t := a.adopt(e, s)
	if n := len(state.Messages); !replay && n > 0 {
		t.told.message = state.Messages[n-1].ID
	}
	if now := t.catchUp(); replay && now.Activity.Status == chat.Idle {
		for _, call := range chat.OpenCalls(now.Messages) {
			t.send(finished(chat.Message{CallID: call.ID, Failed: true, Details: &chat.Details{Error: "Hermes ended while this ran, so its outcome is unknown."}}))
		}
	}
	go t.follow()
	return modes(state.Activity.Yolo), nil
}

func (a *agent) engineFor(dir string, given []sdk.McpServer) (*engine.Engine, error) {
	if !filepath.IsAbs(dir) || !fsutil.IsDir(dir) {
		return nil, refuse(codeInvalid, fmt.Sprintf("cwd must be the whole path of a folder, and is %q", dir))
	}
	servers := map[string]config.MCPServer{}
	for _, s := range given {
		switch {
		case s.Stdio != nil:
			env := map[string]string{}
			for _, v := range s.Stdio.Env {
				env[v.Name] = v.Value
			}
			servers[s.Stdio.Name] = config.MCPServer{Command: s.Stdio.Command, Args: s.Stdio.Args, Env: env, Cwd: dir}
		case s.Http != nil:
			servers[s.Http.Name] = config.MCPServer{URL: s.Http.Url, Headers: headers(s.Http.Headers)}
		case s.Sse != nil:
			servers[s.Sse.Name] = config.MCPServer{URL: s.Sse.Url, Headers: headers(s.Sse.Headers), Transport: "sse"}
		}
	}
	e, err := a.engine(servers)
	if err == nil {
		e.StartGivenServers()
	}
	return e, err
}

func headers(list []sdk.HttpHeader) map[string]string {
	all := map[string]string{}
	for _, h := range list {
		all[h.Name] = h.Value
	}
	return all
}

// adopt gives a conversation a thread, in place of any that it had.
func (a *agent) adopt(e *engine.Engine, s *session.Session) *thread {
	a.mu.Lock()
	defer a.mu.Unlock()
	t := newThread(a.life, a.conn, e, s)
	if old := a.threads[t.id]; old != nil {
		old.end()
	}
	a.threads[t.id] = t
	return t
}

func (a *agent) thread(id sdk.SessionId) (*thread, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t := a.threads[id]; t != nil && t.life.Err() == nil {
		return t, nil
	}
	return nil, refuse(codeNotFound, fmt.Sprintf("the session %q is not open", id))
}

func (a *agent) CloseSession(_ context.Context, r sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	t, err := a.thread(r.SessionId)
	if err == nil {
		err = t.session.Stop()
		t.session.KillProcesses()
		t.end()
	}
	return sdk.CloseSessionResponse{}, err
}

func (a *agent) DeleteSession(_ context.Context, r sdk.DeleteSessionRequest) (sdk.DeleteSessionResponse, error) {
	e := a.first
	if t, err := a.thread(r.SessionId); err == nil {
		e = t.engine
		defer t.end()
	}
	if err := e.Sessions.Delete(string(r.SessionId)); err != nil {
		return sdk.DeleteSessionResponse{}, refuse(codeFailed, err.Error())
	}
	return sdk.DeleteSessionResponse{}, nil
}

// ListSessions has those of every surface. Its cursor is the number that came before.
func (a *agent) ListSessions(_ context.Context, r sdk.ListSessionsRequest) (page sdk.ListSessionsResponse, err error) {
	const pageSize = 100
	skip, err := strconv.ParseUint(*cmp.Or(r.Cursor, new("0")), 10, 30)
	if err != nil {
		return page, refuse(codeInvalid, "the cursor is not one that Hermes gave")
	}
	end := int(skip) + pageSize
	entries, err := a.first.Store.Recent(store.Listing{Listed: true, Within: *cmp.Or(r.Cwd, new("")), Limit: end + 1})
	if len(entries) > end {
		entries, page.NextCursor = entries[:end], new(strconv.Itoa(end))
	}
	page.Sessions = []sdk.SessionInfo{}
	for _, entry := range entries[min(int(skip), len(entries)):] {
		c := entry.Chat
		page.Sessions = append(page.Sessions, sdk.SessionInfo{
			SessionId: sdk.SessionId(c.ID), Cwd: c.Dir, Title: new(cmp.Or(c.Title, entry.Preview)),
			UpdatedAt: new(time.UnixMilli(c.Updated).Format(time.RFC3339)),
		})
	}
	return page, err
}

// The modes are the two sides of /yolo.
const (
	asking  sdk.SessionModeId = "default"
	trusted sdk.SessionModeId = "yolo"
)

func modes(yolo bool) *sdk.SessionModeState {
	state := &sdk.SessionModeState{CurrentModeId: asking, AvailableModes: []sdk.SessionMode{
		{Id: asking, Name: "Ask", Description: new("Dangerous commands need approval, as approvals.mode says")},
		{Id: trusted, Name: "Do not ask", Description: new("Dangerous commands run without approval in this chat")},
	}}
	if yolo {
		state.CurrentModeId = trusted
	}
	return state
}

func (a *agent) SetSessionMode(_ context.Context, r sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	t, err := a.thread(r.SessionId)
	if err != nil {
		return sdk.SetSessionModeResponse{}, err
	}
	if r.ModeId != asking && r.ModeId != trusted {
		return sdk.SetSessionModeResponse{}, refuse(codeInvalid, fmt.Sprintf("there is no mode %q", r.ModeId))
	}
	return sdk.SetSessionModeResponse{}, t.session.SetYolo(r.ModeId == trusted)
}
