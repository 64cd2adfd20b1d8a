package setup

import (
	"cmp"
	"context"
	"fmt"

	"hermes/backend/config"
	"hermes/backend/provider"
)

// Adopt is Connect for a model that is to be the default, whatever was before.
func (s Setup) Adopt(ctx context.Context, e Endpoint, model string) error {
	if err := s.Connect(ctx, e, model); err != nil {
		return err
	}
	tried, err := provider.Resolve(s.Config, e.target(model))
	if err != nil {
		return err
	}
	cfg, err := config.Load(s.Config.Home)
	if err != nil {
		return err
	}
	// Saving may have given the address a name of its own, with the model beside it.
	var name string
	for _, r := range provider.Configured(cfg) {
		if r.BaseURL == tried.BaseURL && r.Model == tried.Model {
			if name = r.Provider; name == tried.Provider || e.Key != "" {
				break
			}
		}
	}
	route, err := provider.Resolve(cfg, config.Target{Provider: cmp.Or(name, tried.Provider), Model: tried.Model})
	if err != nil {
		return fmt.Errorf("it is connected, but could not be made the default: %w", err)
	}
	return provider.SaveDefault(cfg, route)
}
