package provider

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/provider/wire"
)

// ModelInfo is what is known about a model. Zero and nil mean unknown.
type ModelInfo struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Window and MaxOutput are in tokens.
	Window    int             `json:"window,omitempty"`
	MaxOutput int             `json:"maxOutput,omitempty"`
	Pricing   *config.Pricing `json:"pricing,omitempty"`
	Vision    *bool           `json:"vision,omitempty"`
}

// or fills the gaps in m from weaker.
func (m ModelInfo) or(weaker ModelInfo) ModelInfo {
	return ModelInfo{
		ID: m.ID, Name: cmp.Or(m.Name, weaker.Name),
		Window: cmp.Or(m.Window, weaker.Window), MaxOutput: cmp.Or(m.MaxOutput, weaker.MaxOutput),
		Pricing: cmp.Or(m.Pricing, weaker.Pricing), Vision: cmp.Or(m.Vision, weaker.Vision),
	}
}

// Info describes the route's model without using the network. Each fact comes
// from the config, else from what the server has said, else from a bundled table.
// The one exception is a window that use has shown to be smaller.
func (c *Client) Info(r Route) ModelInfo {
	stated := ModelInfo{
		ID: r.Model, Window: r.facts.ContextLength, MaxOutput: r.facts.MaxTokens,
		Pricing: r.facts.Pricing, Vision: r.facts.SupportsVision,
	}
	listed, learned := c.catalog.info(r)
	if learned > 0 {
		stated.Window = min(learned, cmp.Or(stated.Window, learned))
	}
	return stated.or(listed).or(bundledInfo(r.vendor, r.Model))
}

// Refresh fetches the provider's list if the saved one is missing or a day old.
func (c *Client) Refresh(ctx context.Context, r Route) {
	if time.Since(c.catalog.fetched(r)) < 24*time.Hour {
		return
	}
	if _, err := c.Models(ctx, r); err != nil && ctx.Err() == nil {
		c.log.Info("cannot list models", "provider", r.Provider, "error", err)
	}
}

// Models fetches and saves the provider's list of models. Those that the config
// names for the provider are added, and stand in if it has no list.
func (c *Client) Models(ctx context.Context, r Route) ([]ModelInfo, error) {
	models, err := c.fetchModels(ctx, r)
	if e, ok := errors.AsType[*Error](err); ok && e.Kind == NotFound && len(r.listed) > 0 {
		err = nil
	}
	if err != nil {
		return nil, err
	}
	c.catalog.setList(r, slices.Clone(models))
	for _, id := range r.listed {
		if !slices.ContainsFunc(models, func(m ModelInfo) bool { return m.ID == id }) {
			models = append(models, ModelInfo{ID: id})
		}
	}
	for i, m := range models {
		models[i] = m.or(bundledInfo(r.vendor, m.ID))
	}
	return models, nil
}

func (c *Client) fetchModels(ctx context.Context, r Route) ([]ModelInfo, error) {
	const maxPages = 50
	if r.format == nil {
		return nil, ErrNotConfigured
	}
	r.timeout = 20 * time.Second
	_, first := r.urls()
	var models []ModelInfo
	seen := map[string]bool{"": true}
	address := first
	for range maxPages {
		var page modelPage
		if err := c.exchange(ctx, r, call{url: address}, page.read); err != nil {
			return nil, err
		}
		before := len(models)
		for _, m := range page.Data {
			if !seen[m.ID] {
				seen[m.ID], models = true, append(models, m.info())
			}
		}
		if !page.HasMore || len(models) == before {
			break
		}
		address = nextPage(r.format, first, cmp.Or(page.LastID, page.Data[len(page.Data)-1].ID))
	}
	return models, nil
}

func nextPage(format wire.Format, first, lastID string) string {
	separator, cursor := "?", "after="
	if strings.Contains(first, "?") {
		separator = "&"
	}
	if format == (wire.Messages{}) {
		cursor = "after_id="
	}
	return first + separator + cursor + url.QueryEscape(lastID)
}

type modelPage struct {
	Object  string        `json:"object"`
	Data    []listedModel `json:"data"`
	HasMore bool          `json:"has_more"`
	LastID  string        `json:"last_id"`
}

func (p *modelPage) read(in io.Reader) error {
	data, err := fsutil.ReadAll(in, wire.MaxEvent)
	if err != nil {
		return fmt.Errorf("reading the list of models: %w", err)
	}
	var into any = p
	switch data = bytes.TrimSpace(data); {
	case bytes.HasPrefix(data, []byte("<")):
		return wire.ErrWebPage
	case bytes.HasPrefix(data, []byte("[")):
		into = &p.Data
	}
	if wire.Unmarshal(data, into) != nil || p.Data == nil && p.Object != "list" {
		return wire.ParseFault(data)
	}
	return nil
}

// listedModel has the fields in which one server or another describes a model.
type listedModel struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	DisplayName   string `json:"display_name"`
	ContextLength int    `json:"context_length"`
	ContextWindow int    `json:"context_window"`
	MaxModelLen   int    `json:"max_model_len"`
	MaxInput      int    `json:"max_input_tokens"`
	MaxTokens     int    `json:"max_tokens"`
	Meta          struct {
		Context int `json:"n_ctx"`
	} `json:"meta"`
	TopProvider struct {
		MaxCompletion int `json:"max_completion_tokens"`
	} `json:"top_provider"`
	Architecture struct {
		Inputs []string `json:"input_modalities"`
	} `json:"architecture"`
	Capabilities struct {
		Image struct {
			Supported *bool `json:"supported"`
		} `json:"image_input"`
	} `json:"capabilities"`
	// Prices in strings are per token. Those in numbers have no agreed unit, and are skipped.
	Pricing struct {
		Prompt     string `json:"prompt"`
		Input      string `json:"input"`
		Completion string `json:"completion"`
		Output     string `json:"output"`
		CacheRead  string `json:"input_cache_read"`
		CacheWrite string `json:"input_cache_write"`
	} `json:"pricing"`
}

func (m listedModel) info() ModelInfo {
	info := ModelInfo{
		ID:        strings.TrimPrefix(m.ID, "models/"), // Gemini lists ids with a prefix that it does not need
		Name:      cmp.Or(m.DisplayName, m.Name),
		Window:    cmp.Or(m.ContextLength, m.ContextWindow, m.MaxModelLen, m.MaxInput, m.Meta.Context),
		MaxOutput: cmp.Or(m.TopProvider.MaxCompletion, m.MaxTokens),
		Vision:    m.Capabilities.Image.Supported,
	}
	if inputs := m.Architecture.Inputs; len(inputs) > 0 {
		info.Vision = new(slices.Contains(inputs, "image"))
	}
	input, okIn := perMillion(cmp.Or(m.Pricing.Prompt, m.Pricing.Input))
	output, okOut := perMillion(cmp.Or(m.Pricing.Completion, m.Pricing.Output))
	if okIn && okOut {
		info.Pricing = &config.Pricing{Input: input, Output: output}
		info.Pricing.CacheRead, _ = perMillion(m.Pricing.CacheRead)
		info.Pricing.CacheWrite, _ = perMillion(m.Pricing.CacheWrite)
	}
	return info
}

// perMillion converts a price per token. A negative one stands for "it depends".
func perMillion(perToken string) (float64, bool) {
	price, err := strconv.ParseFloat(perToken, 64)
	if err != nil || !(price >= 0 && price < 1) {
		return 0, false
	}
	return math.Round(price*1e12) / 1e6, true
}
