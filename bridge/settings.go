package bridge

import (
	"errors"
	"os"

	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/provider"
	"hermes/backend/setup"
)

// Settings tells the front end how Hermes is set up, and changes that.
type Settings struct{ service }

// Info is the part of the settings that the window shows or obeys.
type Info struct {
	Profile string `json:"profile"`
	// UserHome is for writing paths with a ~.
	UserHome string `json:"userHome"`
	// Ready is false until there is a model to talk to. NotReady says why the configured one will not do.
	Ready    bool   `json:"ready"`
	NotReady string `json:"notReady,omitempty"`
	// Broken names the file, line and cause if the settings cannot be read.
	Broken   string   `json:"broken,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	ApprovalMode  string   `json:"approvalMode" ts_type:"'manual' | 'smart' | 'off'"`
	BusyMode      string   `json:"busyMode" ts_type:"'interrupt' | 'queue' | 'steer'"`
	ShowReasoning bool     `json:"showReasoning"`
	ReasoningFull bool     `json:"reasoningFull"`
	Efforts       []string `json:"efforts"`
	Reactions     bool     `json:"reactions"`
	// Tips and Tours allow those that the window offers by itself.
	Tips  bool `json:"tips"`
	Tours bool `json:"tours"`
}

// Info returns the settings as they are now.
func (s *Settings) Info() Info {
	cfg, broken := s.engine.Settings.Current()
	info := Info{
		Profile: s.engine.Home.Profile, Warnings: s.engine.Warnings(),
		ApprovalMode: cfg.Approvals.Mode, BusyMode: cfg.Display.BusyInputMode,
		ShowReasoning: cfg.Display.ShowReasoning, ReasoningFull: cfg.Display.ReasoningFull, Efforts: config.Efforts,
		Reactions: cfg.Display.MessageReactions, Tips: cfg.Display.InAppTips, Tours: cfg.Display.InAppTours,
	}
	info.UserHome, _ = os.UserHomeDir()
	if broken != nil {
		info.Broken = broken.Error()
	}
	_, err := provider.Resolve(cfg, config.Target{})
	if info.Ready = err == nil; !errors.Is(err, provider.ErrNotConfigured) {
		info.NotReady = errorText(err)
	}
	return info
}

func (s *Settings) setup() setup.Setup {
	return setup.Setup{Config: s.engine.Settings.LastGood(), Client: s.engine.Models}
}

// Offers lists the ways to connect, those found on this machine first.
func (s *Settings) Offers() []setup.Offer { return s.setup().Offers(s.ctx) }

// ModelsAt asks an endpoint for its models.
func (s *Settings) ModelsAt(endpoint setup.Endpoint) ([]setup.Model, error) {
	return s.setup().Models(s.ctx, endpoint)
}

// Connect checks a model with a real request, and saves it: as the default, unless another provider has a usable one.
func (s *Settings) Connect(endpoint setup.Endpoint, model string) error {
	return s.setup().Connect(s.ctx, endpoint, model)
}

// Models lists the models of every provider that is set up.
func (s *Settings) Models() []setup.Group { return s.setup().Groups(s.ctx) }

// SettingsPage is all that the settings page shows. It never holds a key.
type SettingsPage struct {
	File        string                 `json:"file"`
	Sections    []config.Section       `json:"sections"`
	Entries     map[string]setup.Entry `json:"entries"`
	Connections []setup.Connection     `json:"connections"`
	Toolsets    []engine.Toolset       `json:"toolsets"`
}

// Schema describes the settings.
func (s *Settings) Schema() []config.Section { return config.Schema() }

// Page returns the settings as they are written now.
func (s *Settings) Page() SettingsPage {
	form := s.engine.Form()
	return SettingsPage{s.engine.Home.ConfigFile(), config.Schema(), form.Entries(), form.Connections(), s.engine.Toolsets()}
}

// Change saves a field's value. An empty one brings back the default.
func (s *Settings) Change(key string, value setup.Value) error {
	return s.engine.Form().Change(key, value)
}

// SwitchToolset turns a toolset on or off.
func (s *Settings) SwitchToolset(name string, on bool) error { return s.engine.SwitchToolset(name, on) }

// ReplaceKey checks a provider's new key with a real request, and saves it in .env.
func (s *Settings) ReplaceKey(provider, key string) error {
	return s.setup().ReplaceKey(s.ctx, provider, key)
}

// RemoveKey takes a provider's key out of .env.
func (s *Settings) RemoveKey(provider string) error { return s.setup().RemoveKey(provider) }
