package config

import (
	"encoding/json"
	"errors"
	"strings"
)

// GatewayFile is a second place for the platforms section. config.yaml beats it.
func (h Home) GatewayFile() string { return h.Path("gateway-config.yaml") }

// legacyGatewayFile is where Python Hermes first kept that section. Both other files beat it.
func (h Home) legacyGatewayFile() string { return h.Path("gateway.json") }

func (c *Config) readGatewayFiles() (err error) {
	c.gatewayTree, err = c.readTree(c.Home.GatewayFile(), func(file, text string) (tree, error) {
		doc, err := parseDocument(file, text)
		if err != nil {
			return nil, err
		}
		return doc.values, nil
	})
	if err == nil {
		// A file that may be long forgotten must not keep Hermes from starting.
		c.legacyTree, c.legacyProblem = c.readTree(c.Home.legacyGatewayFile(), parseJSON)
	}
	return err
}

// Skipped says why gateway.json is not used, if it is there and broken.
func (c *Config) Skipped() error { return c.legacyProblem }

func (c *Config) readTree(file string, parse func(file, text string) (tree, error)) (tree, error) {
	_, text, err := readFile(file)
	if err != nil || strings.TrimSpace(text) == "" {
		return nil, err
	}
	values, err := parse(file, text)
	return mapText(values, func(text string) string { return expandText(text, c.Env) }).(tree), err
}

func parseJSON(file, text string) (values tree, err error) {
	// Unlike a Decoder, this also minds what follows the object, and says where a text breaks off.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return nil, &Error{file, 1 + strings.Count(text[:max(0, syntax.Offset-1)], "\n"), "it is not valid JSON: " + syntax.Error()}
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber() // an id on Discord has more digits than a float
	if decoder.Decode(&values) != nil {
		return nil, &Error{File: file, Cause: `expected an object, as in {"platforms": {}}`}
	}
	return values, nil
}
