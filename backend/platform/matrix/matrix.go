// Package matrix speaks the client-server API of Matrix, in rooms that are not encrypted.
package matrix

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

const v3 = "/_matrix/client/v3"

// Kind describes Matrix.
func Kind() platform.Kind {
	return platform.Kind{
		Name: "matrix", Title: "Matrix", New: open,
		Guide: []string{
			"Register an account for Hermes on a homeserver.",
			"Sign in as it with Element, and copy the access token under Settings, Help & About. Close Element without signing out.",
			"From your own account, make a room with encryption switched off, and invite it. Hermes cannot read encrypted rooms.",
		},
		UserHint: "A full id, such as @alice:matrix.org.",
		Fields:   []platform.Field{{Key: "homeserver", Label: "Homeserver address"}, {Key: "access_token", Label: "Access token", Secret: true}},
	}
}

type bot struct {
	api     *wire.Client
	threads bool
	id      atomic.Pointer[string]
	// told has the encrypted rooms that have had their notice.
	told sync.Map
}

func open(settings config.Platform) (platform.Adapter, error) {
	if mode := strings.ToLower(settings.Get("e2ee_mode")); mode == "required" || mode == "" && settings.On("encryption", false) {
		return nil, errors.New("encrypted Matrix rooms are not supported, and the settings demand them; set MATRIX_E2EE_MODE=off to use plain rooms")
	}
	api, err := wire.New("Matrix", cmp.Or(settings.Get("base_url"), settings.Get("homeserver")), settings.Get("access_token"))
	if err != nil {
		return nil, err
	}
	api.Header.Set("Authorization", "Bearer "+api.Secret)
	api.Explain = func(body []byte, r *wire.Refusal) {
		var reply struct {
			Error, Errcode string
			RetryAfter     float64 `json:"retry_after_ms"`
		}
		if json.Unmarshal(body, &reply) == nil && reply.Errcode != "" {
			r.Reason = reply.Error + " (" + reply.Errcode + ")"
		}
		r.Limit = platform.RateLimit{After: cmp.Or(wire.Seconds(reply.RetryAfter/1000), r.Limit.After), Global: true}
	}
	return &bot{api: api, threads: settings.On("auto_thread", true)}, nil
}

func inRoom(room string, parts ...string) string {
	return v3 + wire.Path("rooms", room) + wire.Path(parts...)
}

func (b *bot) me(ctx context.Context) (string, error) {
	if id := b.id.Load(); id != nil {
		return *id, nil
	}
	var who struct {
		ID string `json:"user_id"`
	}
	if err := b.api.Get(ctx, v3+"/account/whoami", &who); err != nil {
		return "", err
	}
	b.id.Store(&who.ID)
	return who.ID, nil
}

func (b *bot) Traits() platform.Traits {
	return platform.Traits{Edits: true, Pace: 2 * time.Second, MaxFile: 50 << 20, FollowsThreads: true}
}

func (b *bot) Typing(ctx context.Context, at platform.Place) error {
	me, err := b.me(ctx)
	if err != nil {
		return err
	}
	return b.api.Call(ctx, http.MethodPut, inRoom(at.Chat, "typing", me), wire.Object{"typing": true, "timeout": 6000}, nil)
}

// Fetch goes through the homeserver, whichever server the sender names.
func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	rest, ok := strings.CutPrefix(f.Ref, "mxc://")
	server, id, whole := strings.Cut(rest, "/")
	if !ok || !whole {
		return nil, fmt.Errorf("%w: the file is not kept in Matrix", platform.ErrRejected)
	}
	body, err := b.api.Open(ctx, b.api.URL+"/_matrix/client/v1/media/download"+wire.Path(server, id))
	if wire.Says(err, "m_unrecognized") { // a server from before Matrix 1.11
		return b.api.Open(ctx, b.api.URL+"/_matrix/media/v3/download"+wire.Path(server, id))
	}
	return body, err
}

func (b *bot) name(ctx context.Context, room string) (string, error) {
	var state struct{ Name string }
	err := b.api.Get(ctx, inRoom(room, "state", "m.room.name"), &state)
	return state.Name, wire.Optional(err)
}

func (b *bot) Channels(ctx context.Context) (named []platform.Channel, err error) {
	var joined struct {
		Rooms []string `json:"joined_rooms"`
	}
	if err := b.api.Get(ctx, v3+"/joined_rooms", &joined); err != nil {
		return nil, err
	}
	for _, room := range joined.Rooms {
		name, err := b.name(ctx, room)
		if err != nil {
			return nil, err
		}
		if name != "" {
			named = append(named, platform.Channel{ID: room, Name: name})
		}
	}
	return named, nil
}
