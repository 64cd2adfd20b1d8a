package doctor

import (
	"context"
	"errors"

	"hermes/backend/homeassistant"
	"hermes/backend/imagegen"
	"hermes/backend/websearch"
)

func (d Doctor) webSearch(ctx context.Context) Check {
	const fix = "Correct that in Settings, under Web and services."
	searcher, err := websearch.For(d.Config)
	switch {
	case errors.Is(err, websearch.ErrNone):
		return warning("no service, so Hermes can read pages but not search", "To search, "+err.Error()+".")
	case err != nil:
		return warning(err.Error(), fix)
	case d.Quick:
		return fine(searcher.Name + ", not tried")
	}
	if _, err := searcher.Search(ctx, "hermes", 1); err != nil {
		return fault(err.Error(), fix)
	}
	return fine(searcher.Name + " answers")
}

// images tries nothing, since each one costs money.
func (d Doctor) images(context.Context) Check {
	painter, err := imagegen.For(d.Config)
	switch {
	case errors.Is(err, imagegen.ErrNone):
		return fine("off; " + err.Error())
	case err != nil:
		return warning(err.Error(), "Or choose another service in image_gen.provider.")
	}
	return fine(painter.Model + " at " + painter.Name + ", not tried")
}

func (d Doctor) homeAssistant(ctx context.Context) Check {
	client, err := homeassistant.For(d.Config)
	switch {
	case err != nil:
		return fine("off; " + err.Error())
	case d.Quick:
		return fine(client.URL + ", not tried")
	}
	version, err := client.Version(ctx)
	if err != nil {
		return fault(err.Error(), "Correct HASS_URL or HASS_TOKEN in Settings, under Web and services.")
	}
	return fine("version " + version + " answers")
}
