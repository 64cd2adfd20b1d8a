package engine

import (
	"context"
	"time"

	"hermes/backend/approval"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// Post puts Markdown, with any MEDIA: files, in the outbox. A place with no chat is
// the platform's home channel. The gateway sends it or, if none runs, this process does.
func (e *Engine) Post(to platform.Place, text string) error {
	cfg := e.Settings.LastGood()
	_, err := post.Connect(cfg, to.Platform)
	if err == nil && to.Chat == "" {
		to, err = post.Home(cfg, to.Platform)
	}
	if err == nil {
		err = e.Store.Post(nil, post.Compose(to, e.Mask(text)).Row())
	}
	if err != nil {
		return err
	}
	post.Ring(e.Home)
	e.tasks.Go(e.drainOutbox)
	return nil
}

// drainOutbox outlasts the engine a little, since a run that has just posted may be all that the process was for.
func (e *Engine) drainOutbox() {
	const patience, grace = time.Minute, 15 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	defer context.AfterFunc(e.ctx, func() { time.AfterFunc(grace, cancel) })()
	if err := post.Drain(ctx, e.Settings.LastGood(), post.LineOptions{Store: e.Store, Files: e.Files(), Log: e.Log}); err != nil {
		e.Log.Error("the outbox could not be worked off", "error", err)
	}
}

// Files reads what is to be attached to a message.
func (e *Engine) Files() post.Files {
	policy := approval.Policy{HermesRoot: e.Home.Root, UserHome: userHome()}
	return post.Files{Protected: func(path string) bool { return policy.Secrets()(path) }, Mask: e.Mask}
}
