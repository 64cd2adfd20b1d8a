package chat

import (
	"errors"
	"net/http"
)

// MaxImageSize is the most that every provider accepts.
const MaxImageSize = 5 << 20

// ErrImageSize refuses an image that is larger than MaxImageSize.
var ErrImageSize = errors.New("the image is over the limit of 5 MiB")

// Image is a picture sent to the model.
type Image struct {
	MediaType string `json:"mediaType"`
	Data      []byte `json:"data" ts_type:"string"`
}

// NewImage checks that data is a picture that models can read. A bad one would
// stay in the history and make every later request fail.
func NewImage(data []byte) (Image, error) {
	if len(data) > MaxImageSize {
		return Image{}, ErrImageSize
	}
	switch kind := http.DetectContentType(data); kind {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return Image{kind, data}, nil
	}
	return Image{}, errors.New("the image is not a PNG, JPEG, GIF or WebP file")
}
