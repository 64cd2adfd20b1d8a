// Package imagegen has an image made by the service that the user has set up.
package imagegen

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/rest"
)

const timeout = 5 * time.Minute

// ErrNone says that no service is set up.
var ErrNone = errors.New("it needs an image service. Get a key at fal.ai/dashboard/keys and enter it in Settings, under Web and services, " +
	"or with `hermes config set FAL_KEY <key>`; or connect OpenAI")

// Request describes an image.
type Request struct {
	Prompt string
	// Shape is landscape, square or portrait. Without one, an edit keeps that of its source.
	Shape string
	// Sources are the image to edit, or those to go by.
	Sources []chat.Image
}

// Painter is a service that is ready for use.
type Painter struct {
	rest.Service
	Model string
	paint func(context.Context, Painter, Request) (string, error)
}

// For returns the service that the settings name, or else the first that has a key.
func For(cfg *config.Config) (Painter, error) {
	wanted, model := strings.ToLower(cmp.Or(cfg.ImageGen.Provider, "auto")), cfg.ImageGen.Model
	falKey, openAIKey, openAIURL := cfg.Env("FAL_KEY"), cfg.Env("OPENAI_API_KEY"), cfg.Env("OPENAI_BASE_URL")
	// A model that was chosen for one service says nothing about the other.
	falModel, openAIModel := model, ""
	if !strings.Contains(model, "/") {
		falModel, openAIModel = "", model
	}
	switch auto := wanted == "auto"; {
	case falKey != "" && (auto || wanted == "fal"):
		return Painter{rest.Service{
			Name: "FAL", URL: cmp.Or(cfg.Env("FAL_BASE_URL"), "https://queue.fal.run"), KeyVar: "FAL_KEY", Timeout: time.Minute,
			Header: map[string][]string{"Authorization": {"Key " + falKey}},
		}, cmp.Or(falModel, "fal-ai/flux-2/klein/9b"), fal}, nil
	case openAIKey != "" && (auto || wanted == "openai") && (!cfg.ForAnotherHost("OPENAI_API_KEY", "api.openai.com") || !auto && openAIURL != ""):
		return Painter{rest.Service{
			Name: "OpenAI", URL: cmp.Or(openAIURL, "https://api.openai.com/v1"), KeyVar: "OPENAI_API_KEY", Timeout: timeout,
			Header: rest.Bearer(openAIKey),
		}, cmp.Or(openAIModel, "gpt-image-2"), openAI}, nil
	case auto:
		return Painter{}, ErrNone
	case wanted == "fal":
		return Painter{}, errors.New("FAL needs FAL_KEY, which is at fal.ai/dashboard/keys. Enter it in Settings, under Web and services, or in .env")
	case wanted == "openai":
		return Painter{}, errors.New("OpenAI needs a key of its own in OPENAI_API_KEY, which is at platform.openai.com/api-keys. Enter it in Settings, under Providers and keys")
	}
	return Painter{}, fmt.Errorf("image_gen.provider is %q, and only fal and openai are supported", wanted)
}

// Paint returns the address of a new image, which may be a data URL.
func (p Painter) Paint(ctx context.Context, r Request) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%s made no image in %v", p.Name, timeout))
	defer cancel()
	if r.Sources == nil {
		r.Shape = cmp.Or(r.Shape, "landscape")
	}
	address, err := p.paint(ctx, p, r)
	if err == nil && address == "" {
		err = fmt.Errorf("%s returned no image", p.Name)
	}
	return address, err
}

func dataURL(image chat.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}
