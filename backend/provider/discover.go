package provider

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"hermes/backend/config"
)

// Local is a model server that is running on this machine.
type Local struct {
	Name string
	// Provider and BaseURL reach it, as a config.Target or in the model section.
	Provider, BaseURL string
	Models            []ModelInfo
}

// Discover asks the usual loopback ports for their models, or the base URLs
// that HERMES_LOCAL_SERVERS lists in their place.
func (c *Client) Discover(ctx context.Context, cfg *config.Config) []Local {
	ctx, cancel := context.WithTimeout(ctx, 1500*time.Millisecond)
	defer cancel()
	servers := candidates(cfg)
	answered := make([]bool, len(servers))
	var wg sync.WaitGroup
	for i, s := range servers {
		wg.Go(func() {
			// Anything may be listening there, so the probe is sent without a key.
			v, _ := vendorNamed(s.Provider)
			e := endpoint{id: v.ID, name: v.Name, vendor: v, Provider: config.Provider{BaseURL: s.BaseURL}}
			if r, err := e.route(&config.Config{}, ""); err == nil {
				servers[i].Models, err = c.Models(ctx, r)
				servers[i].BaseURL, answered[i] = r.BaseURL, err == nil
			}
		})
	}
	wg.Wait()
	var found []Local
	for i, s := range servers {
		if answered[i] {
			found = append(found, s)
		}
	}
	return found
}

func candidates(cfg *config.Config) []Local {
	var usual []Local
	for _, v := range Vendors() {
		if v.Local {
			usual = append(usual, Local{Name: v.Name, Provider: v.ID, BaseURL: v.BaseURL})
		}
	}
	listed := cfg.Env("HERMES_LOCAL_SERVERS")
	if listed == "" {
		return usual
	}
	var servers []Local
	for base := range strings.SplitSeq(listed, ",") {
		s := Local{Name: "Local server", Provider: custom, BaseURL: strings.TrimSpace(base)}
		if i := slices.IndexFunc(usual, func(u Local) bool { return sameOrigin(u.BaseURL, s.BaseURL) }); i >= 0 {
			s.Name, s.Provider = usual[i].Name, usual[i].Provider
		}
		servers = append(servers, s)
	}
	return servers
}
