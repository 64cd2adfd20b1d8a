// Package homeassistant is a client of Home Assistant's REST API.
package homeassistant

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/rest"
)

// ErrNone says that no server is set up.
var ErrNone = errors.New("it needs a token. In Home Assistant, create a long-lived access token under your profile's Security tab, " +
	"and enter it in Settings, under Web and services, or as HASS_TOKEN in .env")

// Client reaches one server.
type Client struct{ rest.Service }

// For returns a client of the server in HASS_URL.
func For(cfg *config.Config) (Client, error) {
	token := cfg.Env("HASS_TOKEN")
	if token == "" {
		return Client{}, ErrNone
	}
	address := strings.TrimSuffix(strings.TrimRight(cmp.Or(cfg.Env("HASS_URL"), "http://homeassistant.local:8123"), "/"), "/api")
	return Client{rest.Service{Name: "Home Assistant", URL: address + "/api", Header: rest.Bearer(token), KeyVar: "HASS_TOKEN", Timeout: 30 * time.Second}}, nil
}

// State is how an entity stands.
type State struct {
	Entity      string         `json:"entity_id"`
	State       string         `json:"state"`
	Attributes  map[string]any `json:"attributes"`
	LastChanged string         `json:"last_changed"`
}

// Text returns an attribute, if it is a text.
func (s State) Text(attribute string) string {
	text, _ := s.Attributes[attribute].(string)
	return text
}

// Version asks the server for its own, which shows that the address and the token are right.
func (c Client) Version(ctx context.Context) (string, error) {
	var reply struct{ Version string }
	err := c.Call(ctx, http.MethodGet, "/config", nil, &reply)
	return reply.Version, err
}

// States returns that of every entity.
func (c Client) States(ctx context.Context) (states []State, err error) {
	err = c.Call(ctx, http.MethodGet, "/states", nil, &states)
	return states, err
}

// State returns that of one entity.
func (c Client) State(ctx context.Context, entity string) (state State, err error) {
	if domain, name, _ := strings.Cut(entity, "."); !isName(domain) || !isName(name) {
		return state, fmt.Errorf("%q is not an entity's id, such as light.kitchen", entity)
	}
	if err = c.Call(ctx, http.MethodGet, "/states/"+entity, nil, &state); rest.StatusOf(err) == http.StatusNotFound {
		err = fmt.Errorf("there is no entity %s", entity)
	}
	return state, err
}

// isName reports whether text is what Home Assistant calls a slug, and so is safe in a path.
func isName(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// areasTemplate is the only way to the areas in this API.
const areasTemplate = `{% for a in areas() %}{{ area_entities(a) | join(",") }};{{ area_name(a) }}` + "\n{% endfor %}"

// Areas returns the name of each entity's area. Only an administrator's token may ask.
func (c Client) Areas(ctx context.Context) (map[string]string, error) {
	var text string
	err := c.Call(ctx, http.MethodPost, "/template", map[string]string{"template": areasTemplate}, &text)
	areas := map[string]string{}
	for line := range strings.Lines(text) {
		entities, name, _ := strings.Cut(strings.TrimSpace(line), ";")
		for entity := range strings.SplitSeq(entities, ",") {
			areas[entity] = name
		}
	}
	return areas, err
}

// Domain is a kind of device, with what can be done to one.
type Domain struct {
	Domain   string
	Services map[string]struct {
		Description string
		Fields      map[string]Field
	}
}

// Field is a parameter of a service or, if it has Fields, a group of them.
type Field struct {
	Description string
	Required    bool
	Selector    json.RawMessage
	Fields      map[string]Field
}

// Services returns every domain.
func (c Client) Services(ctx context.Context) (domains []Domain, err error) {
	err = c.Call(ctx, http.MethodGet, "/services", nil, &domains)
	return domains, err
}

// Outcome is what a call did.
type Outcome struct {
	Changed  []State `json:"changed_states"`
	Response any     `json:"service_response"`
}

// Act calls a service.
func (c Client) Act(ctx context.Context, domain, service string, data map[string]any) (o Outcome, err error) {
	if !isName(domain) || !isName(service) {
		return o, errors.New("domain and service must be plain names, such as light and turn_on")
	}
	path := "/services/" + domain + "/" + service
	err = c.Call(ctx, http.MethodPost, path, data, &o.Changed)
	// A service that gives data, such as a forecast, must be asked for it, and no other may be.
	if rest.StatusOf(err) == http.StatusBadRequest && strings.Contains(err.Error(), "return_response") {
		err = c.Call(ctx, http.MethodPost, path+"?return_response", data, &o)
	}
	return o, err
}
