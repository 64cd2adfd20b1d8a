package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"hermes/backend/provider/wire"
)

// askOllama learns the window that Ollama has given a model, and returns an
// Overflow if the request was larger. Ollama cuts such a request down and answers
// as if it had read it all. It names the window only while the model is loaded.
func (c *Client) askOllama(ctx context.Context, r Route, req Request, result wire.Result) error {
	if result.Fingerprint != "fp_ollama" && r.vendor.ID != "ollama" {
		return nil
	}
	window := c.loadedWindow(ctx, r)
	if window == 0 {
		return nil
	}
	if _, known := c.catalog.info(r); known != window {
		c.catalog.learnWindow(r, window)
	}
	// Its count is of what it kept. A count far below ours says that whole messages went.
	if kept, sent := result.Usage.Prompt(), leastSize(req); kept < window && (sent < window || kept > sent*3/4) {
		return nil
	}
	return &Error{
		Kind: Overflow, Provider: r.Name,
		Message: fmt.Sprintf("%s has a context window of %d tokens there, and the rest of the request was dropped", r.Model, window),
		hint:    "Raise the context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=64000.",
	}
}

// leastSize is Estimate without the parts that a model may not be shown.
func leastSize(req Request) int {
	req.Messages = slices.Clone(req.Messages)
	for i := range req.Messages {
		req.Messages[i].Reasoning, req.Messages[i].Images = "", nil
	}
	return Estimate(req)
}

// loadedWindow returns 0 if it cannot be told, as for a model that runs in Ollama's cloud.
func (c *Client) loadedWindow(ctx context.Context, r Route) int {
	address, err := url.Parse(r.BaseURL)
	if err != nil || !isNearby(address.Hostname()) {
		return 0
	}
	address.Path = strings.TrimSuffix(address.Path, "/v1") + "/api/ps"
	var loaded struct {
		Models []struct {
			Name   string
			Window int `json:"context_length"`
		}
	}
	r.timeout = 5 * time.Second
	read := func(in io.Reader) error { return json.NewDecoder(io.LimitReader(in, 1<<20)).Decode(&loaded) }
	if c.exchange(ctx, r, call{url: address.String()}, read) != nil {
		return 0
	}
	for _, m := range loaded.Models {
		if strings.EqualFold(m.Name, r.Model) || strings.EqualFold(m.Name, r.Model+":latest") {
			return m.Window
		}
	}
	return 0
}
