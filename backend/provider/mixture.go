package provider

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hermes/backend/config"
)

// MoA is the provider whose models are the presets of moa.presets. The route
// of one is its aggregator's, under the provider "moa:PRESET".
const MoA = "moa"

// Mixture returns the preset that the route stands for, if any.
func (r Route) Mixture() (name string, ok bool) { return strings.CutPrefix(r.Provider, MoA+":") }

// Mixtures returns the routes of the presets that are usable.
func Mixtures(cfg *config.Config) (routes []Route) {
	for _, name := range slices.Sorted(maps.Keys(cfg.MoA.Presets)) {
		if r, err := mixture(cfg, name); err == nil {
			routes = append(routes, r)
		}
	}
	return routes
}

// mixtureIn returns the preset that a target names, in any of its forms.
func mixtureIn(cfg *config.Config, t config.Target) (name string, ok bool) {
	if isAuto(t.Provider) && t.Model+t.BaseURL == "" {
		t = config.Target{Provider: cfg.Model.Provider, Model: cfg.Model.Default}
	}
	if strings.EqualFold(t.Provider, MoA) {
		return cmp.Or(t.Model, cfg.MoA.Default), true
	}
	if !isAuto(t.Provider) {
		return strings.CutPrefix(t.Provider, MoA+":")
	}
	_, bare := cfg.MoA.Presets[t.Model]
	name, ok = strings.CutPrefix(t.Model, MoA+":")
	return name, ok || bare
}

func mixture(cfg *config.Config, name string) (Route, error) {
	preset, ok := cfg.MoA.Presets[name]
	if !ok {
		return Route{Model: name}, fmt.Errorf("there is no preset %q under moa.presets in config.yaml; give it reference_models and an aggregator", name)
	}
	if _, nested := mixtureIn(cfg, preset.Aggregator); nested || preset.Aggregator.Model == "" {
		return Route{Model: name}, fmt.Errorf("moa.presets.%s.aggregator must name a model, and not another preset", name)
	}
	r, err := resolve(cfg, preset.Aggregator)
	r.Provider, r.Name = MoA+":"+name, "Mixture of agents: "+name
	return r, err
}
