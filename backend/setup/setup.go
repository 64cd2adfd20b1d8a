// Package setup connects Hermes to a model without any YAML being written by
// hand, lists the models that can be picked afterwards, and backs the settings page.
package setup

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode"

	"hermes/backend/config"
	"hermes/backend/provider"
)

// Setup works on one snapshot of the settings.
type Setup struct {
	Config *config.Config
	Client *provider.Client
}

// Endpoint is a provider, with whatever the user typed for it.
type Endpoint struct {
	Provider string `json:"provider"`
	BaseURL  string `json:"baseUrl,omitempty"`
	Key      string `json:"key,omitempty"`
}

// Offer is a way to connect. It never holds a key.
type Offer struct {
	Name     string   `json:"name"`
	Endpoint Endpoint `json:"endpoint"`
	// Found says what was found on this machine. Such an offer works as it is.
	Found string `json:"found,omitempty"`
	// Local is set if the user gives an address, and a key only if the server wants one.
	Local bool `json:"local,omitempty"`
	// KeyURL is where to get a key.
	KeyURL string `json:"keyUrl,omitempty"`
}

// Model is a model that can be picked.
type Model struct {
	ID string `json:"id"`
	// Window is the context window in tokens, if it is known.
	Window int `json:"window,omitempty"`
}

// Group is a provider's models.
type Group struct {
	Provider string  `json:"provider"`
	Name     string  `json:"name"`
	Models   []Model `json:"models"`
	// Error says why the list could not be fetched.
	Error string `json:"error,omitempty"`
}

// Offers returns the providers that have a key already and the local servers
// that are running, and then every provider that can be set up.
func (s Setup) Offers(ctx context.Context) []Offer {
	var offers []Offer
	running := s.Client.Discover(ctx, s.Config)
	for _, local := range running {
		offers = append(offers, Offer{
			Name: local.Name, Endpoint: Endpoint{Provider: local.Provider, BaseURL: local.BaseURL}, Found: "Running at " + local.BaseURL,
		})
	}
	for _, r := range provider.Configured(s.Config) {
		if slices.ContainsFunc(running, func(l provider.Local) bool { return l.BaseURL == r.BaseURL }) {
			continue
		}
		found := "Set up in config.yaml"
		if name := r.KeyVar(); s.Config.InEnvFile(name) {
			found = name + " is in .env"
		} else if name != "" {
			found = name + " is in your environment"
		}
		offers = append(offers, Offer{Name: r.Name, Endpoint: Endpoint{Provider: r.Provider}, Found: found})
	}
	for _, v := range provider.Vendors() {
		offer := Offer{Name: v.Name, Endpoint: Endpoint{Provider: v.ID}, Local: v.Local || v.BaseURL == "", KeyURL: v.KeyURL}
		if offer.Local {
			offer.Endpoint.BaseURL = v.BaseURL
		}
		offers = append(offers, offer)
	}
	return offers
}

func (e Endpoint) target(model string) config.Target {
	return config.Target{
		Provider: e.Provider, BaseURL: strings.TrimSpace(e.BaseURL), APIKey: strings.TrimSpace(e.Key), Model: strings.TrimSpace(model),
	}
}

// askFor points a person at the empty field, where the error points at a file.
func askFor(err error) error {
	switch {
	case errors.Is(err, provider.ErrNoKey):
		return errors.New("enter an API key")
	case errors.Is(err, provider.ErrNoAddress):
		return errors.New("enter the server's address")
	}
	return err
}

// Models asks an endpoint for its models.
func (s Setup) Models(ctx context.Context, e Endpoint) ([]Model, error) {
	route, err := provider.Endpoint(s.Config, e.target(""))
	if err != nil {
		return nil, askFor(err)
	}
	return s.models(ctx, route)
}

func (s Setup) models(ctx context.Context, route provider.Route) ([]Model, error) {
	infos, err := s.Client.Models(ctx, route)
	models := []Model{}
	for _, info := range infos {
		if chats(info.ID) {
			models = append(models, Model{info.ID, info.Window})
		}
	}
	return models, err
}

// chats is false for the models of other kinds that servers list alongside.
// Their lists do not tell the kind, so it goes by the words of the id.
func chats(id string) bool {
	others := strings.Fields("embed embedding embeddings rerank reranker moderation whisper transcribe tts realtime dall imagen sora veo")
	words := strings.FieldsFunc(strings.ToLower(id), func(r rune) bool { return !unicode.IsLetter(r) })
	return !strings.Contains(id, "gpt-image") && !slices.ContainsFunc(words, func(w string) bool { return slices.Contains(others, w) })
}

// Groups lists the models of every provider that is set up, the default first.
func (s Setup) Groups(ctx context.Context) []Group {
	routes := provider.Configured(s.Config)
	groups := make([]Group, len(routes))
	var wg sync.WaitGroup
	for i, r := range routes {
		wg.Go(func() {
			models, err := s.models(ctx, r)
			if r.Model != "" && !slices.ContainsFunc(models, func(m Model) bool { return m.ID == r.Model }) {
				models = slices.Insert(models, 0, Model{ID: r.Model})
			}
			if groups[i] = (Group{Provider: r.Provider, Name: r.Name, Models: models}); err != nil {
				groups[i].Error = err.Error()
			}
		})
	}
	wg.Wait()
	for _, r := range provider.Mixtures(s.Config) {
		groups = append(groups, Group{Provider: r.Provider, Name: r.Name, Models: []Model{{ID: r.Model}}})
	}
	return groups
}

// Connect checks the model with a real request. Only then does it save the
// key to .env and the rest to config.yaml. A usable default at another provider stays the default.
func (s Setup) Connect(ctx context.Context, e Endpoint, model string) error {
	t := e.target(model)
	if t.Model == "" {
		return errors.New("choose a model")
	}
	route, err := provider.Resolve(s.Config, t)
	if err != nil {
		return askFor(err)
	}
	if err := s.Client.Check(ctx, route); err != nil {
		return err
	}
	return provider.SaveConnection(s.Config, route, t.APIKey)
}
