package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/netguard"
	"hermes/backend/provider"
	"hermes/backend/tool"
	"hermes/backend/tools/home"
	"hermes/backend/tools/pictures"
	"hermes/backend/tools/research"
	"hermes/backend/web"
)

// webTools returns those for the web, for images and for Home Assistant.
func (w *worker) webTools() []tool.Tool {
	settings, cache := w.Settings.LastGood, tool.Cache(w.Home.Path("cache", "web"))
	return slices.Concat(
		research.Tools(research.Options{Settings: settings, Client: w.webClient, Cache: cache}),
		pictures.Tools(pictures.Options{
			Settings: settings, Client: w.webClient, Cache: cache, Gallery: w.Home.Path("images"),
			Dir: w.shell.Dir, HasFiles: func() error { return onThisMachine(settings()) }, Describe: w.describeImage,
		}),
		home.Tools(settings),
	)
}

func (e *Engine) webClient() web.Client {
	cfg := e.Settings.LastGood()
	env := func(name string) string { return cmp.Or(cfg.Env(name), cfg.Env(strings.ToLower(name))) }
	guard := netguard.Guard{
		Rule:  netguard.PublicOnly,
		Proxy: httpproxy.Config{HTTPProxy: env("HTTP_PROXY"), HTTPSProxy: env("HTTPS_PROXY"), NoProxy: env("NO_PROXY")},
	}
	if cfg.Security.AllowPrivateURLs {
		guard.Rule = netguard.NoMetadata
	}
	return web.Client{Guard: guard, Browser: e.browserSettings(), Mask: e.secrets.Mask}
}

const visionInstructions = "Answer the question from the image, which may be a screenshot. Say what is there, quote text exactly, and say so if it cannot be told."

// describeImage asks the model of auxiliary.vision, if there is one and the conversation's own is not known to see.
func (w *worker) describeImage(ctx context.Context, image chat.Image, question string) (string, error) {
	cfg, c := w.Settings.LastGood(), w.session.State().Chat
	var sees *bool
	if route, err := provider.Resolve(cfg, config.Target{Provider: c.Provider, Model: c.Model}); err == nil {
		sees = w.Models.Info(route).Vision
	}
	switch helped := cfg.Auxiliary["vision"].Model != ""; {
	case sees != nil && *sees, sees == nil && !helped:
		return "", nil
	case !helped:
		return "", errors.New("this chat's model cannot see images; the user can name one that does in Settings, under Models, or in auxiliary.vision")
	}
	answer, err := w.aside(ctx, "vision", 2*time.Minute, visionInstructions, cmp.Or(question, "What does it show?"), image)
	if err == nil && answer == "" {
		err = errors.New("the model in auxiliary.vision gave no answer")
	}
	return answer, err
}
