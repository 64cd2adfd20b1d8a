// Package clipboard reaches the system's clipboard from a terminal, through the programs that each system has for it.
package clipboard

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/atotto/clipboard"

	"hermes/backend/child"
)

// SetText copies text.
func SetText(text string) error { return clipboard.WriteAll(text) }

const windowsScript = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$image = [Windows.Forms.Clipboard]::GetImage()
if ($image) { $png = New-Object IO.MemoryStream; $image.Save($png, [Drawing.Imaging.ImageFormat]::Png); [Convert]::ToBase64String($png.ToArray()) }`

// Image returns the picture on the clipboard, as a PNG.
func Image(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	words, decode := reader()
	out, err := child.Command(ctx, words[0], words[1:]...).Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("reading the clipboard needs " + words[0] + "; /image attaches a file")
	}
	png, garbled := decode(string(out))
	if err != nil || garbled != nil || !strings.HasPrefix(string(png), "\x89PNG") {
		return nil, errors.New("there is no image on the clipboard")
	}
	return png, nil
}

func reader() (command []string, decode func(string) ([]byte, error)) {
	raw := func(out string) ([]byte, error) { return []byte(out), nil }
	switch {
	case runtime.GOOS == "darwin":
		return []string{"osascript", "-e", "the clipboard as «class PNGf»"}, func(out string) ([]byte, error) {
			return hex.DecodeString(strings.TrimRight(strings.TrimPrefix(out, "«data PNGf"), "»\n"))
		}
	case runtime.GOOS == "windows", os.Getenv("WSL_DISTRO_NAME") != "":
		return []string{"powershell.exe", "-NoProfile", "-STA", "-Command", windowsScript}, base64.StdEncoding.DecodeString
	case os.Getenv("WAYLAND_DISPLAY") != "":
		return []string{"wl-paste", "--type", "image/png"}, raw
	}
	return []string{"xclip", "-selection", "clipboard", "-target", "image/png", "-out"}, raw
}
