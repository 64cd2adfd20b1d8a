package engine

import (
	"context"
	"errors"
	"os"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/fsutil"
)

func imageCommand() command.Command {
	return command.Command{
		Name: "image", Args: "<path>", Summary: "Attach a picture to your next message",
		Run: func(_ context.Context, c command.Call) (command.Result, error) {
			image, err := ReadImage(fsutil.Abs(c.Session.State().Chat.Dir, strings.Trim(c.Args, `"'`)))
			return command.Result{Compose: &chat.Input{Images: []chat.Image{image}}}, err
		},
	}
}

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
