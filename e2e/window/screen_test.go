//go:build linux

package window

import (
	"encoding/binary"
	"os"
	"path/filepath"
)

// The colours of the light theme.
const pageColour, white = 0xfbfaf8, 0xffffff

// screen returns a function that reads a pixel of Xvfb's frame buffer, as 0xrrggbb.
func (d *desk) screen() func(x, y int) int {
	buffer, err := os.Open(filepath.Join(d.home, "Xvfb_screen0"))
	if err != nil {
		d.Fatal(err)
	}
	d.Cleanup(func() { _ = buffer.Close() })
	// An XWD file is a header, 12 bytes for each colour, and the pixels.
	var header [25]uint32
	if err := binary.Read(buffer, binary.BigEndian, &header); err != nil {
		d.Fatal(err)
	}
	return func(x, y int) int {
		var pixel [4]byte
		if _, err := buffer.ReadAt(pixel[:], int64(header[0]+12*header[19])+int64(4*(y*screenWidth+x))); err != nil {
			d.Fatal(err)
		}
		return int(binary.LittleEndian.Uint32(pixel[:]) & white)
	}
}

// showsNewChat looks for the page, the button that is drawn once the chat has loaded, and the composer.
func showsNewChat(pixel func(x, y int) int) bool {
	if pixel(900, 200) != pageColour || pixel(900, 768) != white {
		return false
	}
	for y := 420; y < 500; y += 10 {
		if pixel(677, y) == white {
			return true
		}
	}
	return false
}

// inDialog types into the dialog that is opening, once that has dimmed the window.
func (d *desk) inDialog(text string) {
	d.Helper()
	pixel := d.screen()
	d.until("a dialog opens", func() bool { return pixel(280, 700) != pageColour })
	d.send(text)
}
