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

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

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
	api     *mautrix.Client
	wire    *wire.Client
	threads bool
	self    atomic.Pointer[id.UserID]
	// told has the encrypted rooms that have had their notice.
	told sync.Map
}

func open(settings config.Platform) (platform.Adapter, error) {
	if mode := strings.ToLower(settings.Get("e2ee_mode")); mode == "required" || mode == "" && settings.On("encryption", false) {
		return nil, errors.New("encrypted Matrix rooms are not supported, and the settings demand them; set MATRIX_E2EE_MODE=off to use plain rooms")
	}
	client, err := wire.New("Matrix", cmp.Or(settings.Get("base_url"), settings.Get("homeserver")), settings.Get("access_token"))
	if err != nil {
		return nil, err
	}
	client.Header.Set("Authorization", "Bearer "+client.Secret)
	client.Explain = func(body []byte, r *wire.Refusal) {
		var reply struct {
			Error, Errcode string
			RetryAfter     float64 `json:"retry_after_ms"`
		}
		if json.Unmarshal(body, &reply) == nil && reply.Errcode != "" {
			r.Reason = reply.Error + " (" + reply.Errcode + ")"
		}
		r.Limit = platform.RateLimit{After: cmp.Or(wire.Seconds(reply.RetryAfter/1000), r.Limit.After), Global: true}
	}
	api, err := mautrix.NewClient(client.URL, "", client.Secret)
	if err != nil {
		return nil, err
	}
	api.Client = client.HTTP()
	return &bot{api: api, wire: client, threads: settings.On("auto_thread", true)}, nil
}

// optional is for a look-up that a message can do without.
func (b *bot) optional(err error) error { return wire.Optional(b.wire.Sort(err)) }

func (b *bot) me(ctx context.Context) (id.UserID, error) {
	if known := b.self.Load(); known != nil {
		return *known, nil
	}
	who, err := b.api.Whoami(ctx)
	if err != nil {
		return "", b.wire.Sort(err)
	}
	b.self.Store(&who.UserID)
	return who.UserID, nil
}

func (b *bot) Traits() platform.Traits {
	return platform.Traits{Edits: true, Pace: 2 * time.Second, MaxFile: 50 << 20, FollowsThreads: true, Bang: true}
}

func (b *bot) Typing(ctx context.Context, at platform.Place) error {
	me, err := b.me(ctx)
	if err != nil {
		return err
	}
	// UserTyping wants the account's id in the client, which other goroutines are using.
	address := b.api.BuildClientURL("v3", "rooms", at.Chat, "typing", me)
	_, err = b.api.MakeRequest(ctx, http.MethodPut, address, mautrix.ReqTyping{Typing: true, Timeout: 6000}, nil)
	return b.wire.Sort(err)
}

// Fetch goes through the homeserver, whichever server the sender names.
func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	uri, err := id.ParseContentURI(f.Ref)
	if err != nil || !uri.IsValid() {
		return nil, fmt.Errorf("%w: the file is not kept in Matrix", platform.ErrRejected)
	}
	file := wire.Path(uri.Homeserver, uri.FileID)
	body, err := b.wire.Open(ctx, b.api.BuildClientURL("v1", "media", "download")+file)
	if wire.Says(err, "m_unrecognized") { // a server from before Matrix 1.11
		return b.wire.Open(ctx, b.api.BuildURL(mautrix.MediaURLPath{"v3", "download"})+file)
	}
	return body, err
}

func (b *bot) name(ctx context.Context, room id.RoomID) (string, error) {
	var state event.RoomNameEventContent
	err := b.api.StateEvent(ctx, room, event.StateRoomName, "", &state)
	if errors.As(err, new(*json.UnmarshalTypeError)) { // whoever made the room chose it, and must not be able to stop the sync
		return "", nil
	}
	return state.Name, b.optional(err)
}

func (b *bot) Channels(ctx context.Context) (named []platform.Channel, err error) {
	joined, err := b.api.JoinedRooms(ctx)
	if err != nil {
		return nil, b.wire.Sort(err)
	}
	for _, room := range joined.JoinedRooms {
		name, err := b.name(ctx, room)
		if err != nil {
			return nil, err
		}
		if name != "" {
			named = append(named, platform.Channel{ID: room.String(), Name: name})
		}
	}
	return named, nil
}
