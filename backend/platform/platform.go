// Package platform is the contract between the gateway and a messaging
// service. An adapter, in a package below this one, only translates: who may
// talk, what a command does, splitting, retries and order are the gateway's.
package platform

import (
	"context"
	"io"
	"time"

	"hermes/backend/config"
)

// Kind is a messaging service.
type Kind struct {
	// Name is in lower case, as in config.yaml and in a Place.
	Name, Title string
	// Guide tells a person, step by step, how to get the Fields.
	Guide []string
	// UserHint says what a user's id looks like, and where to find it.
	UserHint string
	Fields   []Field
	// New does no I/O. The Fields that are not optional are set.
	New func(config.Platform) (Adapter, error)
}

// Field is something that a Kind needs to connect.
type Field struct {
	// Key is for config.Platform.Get. "bot_token" of telegram is kept in .env as TELEGRAM_BOT_TOKEN.
	Key, Label       string
	Secret, Optional bool
}

// Adapter is one account on a service. It is safe for concurrent use, and all
// but Listen work without Listen. No error of its holds a credential.
type Adapter interface {
	Traits() Traits
	// Fits reports whether Markdown, once in the service's own markup, is short enough for one message.
	Fits(markdown string) bool
	// Listen passes on what arrives, in order, until ctx ends or the connection fails.
	// It leaves out the account's own messages and those of other bots, and it
	// acknowledges a message to the service only once Take has returned nil.
	Listen(ctx context.Context, inbox Inbox) error
	// Send makes one attempt, and returns the message's id. Its text pings nobody.
	Send(ctx context.Context, m Outgoing) (id string, err error)
	// Edit replaces the text and the buttons of a message. It is called only if Traits.Edits.
	Edit(ctx context.Context, id string, m Outgoing) error
	// Typing shows for some seconds that a reply is being written, where the service can.
	Typing(ctx context.Context, at Place) error
	// Fetch opens a file that came with a message. It sends the account's credentials to no host but the service's.
	Fetch(ctx context.Context, f File) (io.ReadCloser, error)
	// Channels lists the places that have names, where the service can tell.
	Channels(ctx context.Context) ([]Channel, error)
}

// Menu is an Adapter whose service can offer commands as a user types.
type Menu interface {
	// SetMenu leaves out the commands that the service cannot list, and those past its limit.
	SetMenu(ctx context.Context, commands []Command) error
}

// Threads is an Adapter whose service lets a bot start a thread.
type Threads interface {
	// StartThread returns the new Place.Thread, or an error where the chat can have none. The title is plain text.
	StartThread(ctx context.Context, chat, title string) (string, error)
}

// Finder is an Adapter whose service can show whether an attempt that got no answer has arrived.
type Finder interface {
	// Find returns the id of a recent message that was sent with the same Key, or "".
	Find(ctx context.Context, m Outgoing) (string, error)
}

// Command is an entry of a Menu. Its Name has no slash.
type Command struct{ Name, Help string }

// Traits are what a service can do.
type Traits struct {
	Edits, Buttons bool
	// Pace is the least time between two messages or edits in one chat.
	Pace time.Duration
	// MaxFile is the most bytes in an upload.
	MaxFile int64
	// FollowsThreads is set where a thread is one conversation, so that once the account is in it, it needs no mention.
	FollowsThreads bool
	// Bang is set where the apps keep the slash for themselves, so that people must write "!stop".
	Bang bool
	// Slow is set where a reply is a letter: nothing is sent but answers and questions, and strangers get none.
	Slow bool
}

// Inbox takes what an adapter hears.
type Inbox interface {
	// Ready says that the connection is up, and under which name.
	Ready(account string)
	// Take stores a message. One that it has had before does no harm.
	Take(Incoming) error
	// Cursor returns what SetCursor last kept, also in an earlier run, so that Listen can go on from there.
	Cursor() string
	SetCursor(string) error
	// Admitted lists the people who are let in by their id, for a service that cannot list its direct chats.
	Admitted() []string
}

// Incoming is a message, or the press of a button. It is stored as JSON.
type Incoming struct {
	// Key is the same each time that the service delivers it, and differs from any other's on the platform.
	Key   string `json:"key"`
	Place Place  `json:"place"`
	// ID is what Outgoing.ReplyTo takes to answer it.
	ID string `json:"id,omitempty"`
	// Channel is the name of a group, and Parent the chat that a thread hangs from where threads are chats of their own.
	Channel string `json:"channel,omitempty"`
	Parent  string `json:"parent,omitempty"`
	From    User   `json:"from"`
	// Sent is when it was written, in Unix milliseconds and rounded up, or 0 if it cannot have waited anywhere.
	Sent int64 `json:"sent,omitempty"`
	// Direct is set in a chat between the account and one person.
	Direct bool `json:"direct,omitempty"`
	// Mentioned is set if it names the account, replies to it, or is a command that the service addressed to it.
	Mentioned bool `json:"mentioned,omitempty"`
	// Text lacks the mention. A command starts with a slash, however the service has it typed.
	Text string `json:"text,omitempty"`
	// Typed is set where Text was made a command from "!name". If there is no such command, it is what was said.
	Typed string `json:"typed,omitempty"`
	// Quoted is the text of the message that it replies to.
	Quoted string `json:"quoted,omitempty"`
	Files  []File `json:"files,omitempty"`
	// Pressed is the Data of a button.
	Pressed string `json:"pressed,omitempty"`
}

// User is a sender. Only the ID, which the service vouches for, ever grants anything.
type User struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Alias is a second id that the service vouches for as well, such as a phone number beside a UUID.
	Alias string `json:"alias,omitempty"`
}

// File came with a message, and has not been downloaded.
type File struct {
	// Ref is the adapter's own, and holds no credential.
	Ref  string `json:"ref"`
	Name string `json:"name"`
	// Size is 0 if it is unknown.
	Size  int64 `json:"size,omitempty"`
	Voice bool  `json:"voice,omitempty"`
}

// Outgoing is one message: text that Fits, or a file.
type Outgoing struct {
	Place Place
	// Key is the same in each attempt, for a service that can then tell a repeat. It has at most 25 letters and digits.
	Key string
	// Text is Markdown. If the service refuses its markup, the adapter sends it as plain text.
	Text string
	// Subject is for a service that has them.
	Subject string
	ReplyTo string
	Buttons []Button
	File    *Upload
}

// Button sends its Data, of at most 64 bytes, back as Incoming.Pressed. A message has at most five.
type Button struct {
	Label string `json:"label"`
	Data  string `json:"data"`
}

// Upload is a file to send, as a picture or a voice note where it is one.
type Upload struct {
	Name string
	// Type is its media type. audio/ogg is Opus.
	Type string
	Data []byte
}

// Channel is a place with a name.
type Channel struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}
