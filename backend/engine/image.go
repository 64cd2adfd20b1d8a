package engine

import (
	"errors"
	"os"

	"hermes/backend/chat"
)

// ReadImage loads a picture from a file, to be sent with a message.
func ReadImage(path string) (chat.Image, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return chat.Image{}, err
	case !info.Mode().IsRegular():
		return chat.Image{}, errors.New("that is not an ordinary file")
	case info.Size() > chat.MaxImageSize:
		return chat.Image{}, chat.ErrImageSize
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return chat.Image{}, err
	}
	return chat.NewImage(data)
}
