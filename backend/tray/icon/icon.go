// Package icon draws Hermes's icon. The tile's shape says whether the
// microphone is open, and the sign on it what Hermes is doing, so that colour
// is never the only difference. Being a tile, it shows on any panel.
package icon

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
)

// Sign is what is drawn on the tile.
type Sign int

// The signs.
const (
	Idle Sign = iota
	Working
	NeedsYou
	Recording
)

// Look is a state of the icon. The zero value is the app's own icon.
type Look struct {
	Sign Sign
	// Listening makes the tile round, with a green rim.
	Listening bool
}

// size is that of the image. Shapes sit on a grid of 4, which is whole pixels at 16.
const size = 64

// A stroke is a line with round ends.
type stroke struct{ x1, y1, x2, y2, width float64 }

var (
	dark  = color.NRGBA{0x21, 0x1f, 0x1d, 0xff}
	grey  = color.NRGBA{0x6b, 0x66, 0x5d, 0xff}
	amber = color.NRGBA{0xf0, 0xb1, 0x4a, 0xff}
	green = color.NRGBA{0x3f, 0xb9, 0x72, 0xff}
	red   = color.NRGBA{0xd9, 0x37, 0x2a, 0xff}
	white = color.NRGBA{0xff, 0xff, 0xff, 0xff}
)

func (s Sign) design() (tile, rim, ink color.NRGBA, strokes []stroke) {
	switch s {
	case Working:
		return dark, grey, white, []stroke{{16, 32, 16, 32, 12}, {32, 32, 32, 32, 12}, {48, 32, 48, 32, 12}}
	case NeedsYou:
		return amber, amber, dark, []stroke{{32, 16, 32, 32, 11}, {32, 48, 32, 48, 12}}
	case Recording:
		return red, red, white, []stroke{{16, 26, 16, 38, 8}, {32, 16, 32, 48, 8}, {48, 26, 48, 38, 8}}
	}
	return dark, grey, amber, []stroke{
		{24, 16, 24, 48, 7}, {40, 16, 40, 48, 7}, {24, 36, 40, 36, 6},
		{10, 18, 24, 18, 4.5}, {14, 26, 24, 26, 4.5}, {40, 18, 54, 18, 4.5}, {40, 26, 50, 26, 4.5},
	}
}

// Image draws the icon. Every pixel is opaque or clear, because the tray
// library garbles the colour of any other; the panel smooths it as it shrinks it.
func (l Look) Image() *image.NRGBA {
	const half = size / 2
	tile, rim, ink, strokes := l.Sign.design()
	corner, rimWidth, shrink := 14.0, 2.0, 1.0
	if l.Listening {
		corner = half
	}
	if l.Listening && l.Sign != Recording {
		rim, rimWidth, shrink = green, 7, 0.8
	}
	img := image.NewNRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		x, y := float64(i%size)+0.5-half, float64(i/size)+0.5-half
		depth := corner - math.Hypot(max(0, math.Abs(x)-half+corner), max(0, math.Abs(y)-half+corner))
		if depth < 0 {
			continue
		}
		inked := 0.0
		for _, s := range strokes {
			inked = max(inked, 0.5+s.depth(x/shrink+half, y/shrink+half))
		}
		img.SetNRGBA(i%size, i/size, mix(mix(rim, tile, 0.5+depth-rimWidth), ink, inked))
	}
	return img
}

// depth is how far inside the stroke a point is. Strokes run right or down.
func (s stroke) depth(x, y float64) float64 {
	return s.width/2 - math.Hypot(max(s.x1-x, 0, x-s.x2), max(s.y1-y, 0, y-s.y2))
}

func mix(under, over color.NRGBA, share float64) color.NRGBA {
	share = min(max(share, 0), 1)
	one := func(a, b uint8) uint8 { return uint8(math.Round(float64(a)*(1-share) + float64(b)*share)) }
	return color.NRGBA{one(under.R, over.R), one(under.G, over.G), one(under.B, over.B), 0xff}
}

// PNG returns the icon as a PNG file.
func (l Look) PNG() []byte {
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, l.Image()) // a buffer takes it all
	return file.Bytes()
}

// ICO returns the icon as Windows wants it: the PNG, behind a directory of one entry.
func (l Look) ICO() []byte {
	picture := l.PNG()
	file := []byte{0, 0, 1, 0, 1, 0, size, size, 0, 0, 1, 0, 32, 0}
	file = binary.LittleEndian.AppendUint32(file, uint32(len(picture)))
	file = binary.LittleEndian.AppendUint32(file, uint32(len(file)+4))
	return append(file, picture...)
}
