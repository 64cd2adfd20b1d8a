package icon

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"testing"
)

// grey16 is the icon as someone who sees no colour has it at 16 pixels.
func grey16(l Look, panel uint8) (cells [16 * 16]int) {
	img := l.Image()
	for i := range size * size {
		x, y, shade := i%size, i/size, panel
		if pixel := img.NRGBAAt(x, y); pixel.A != 0 {
			shade = color.GrayModel.Convert(pixel).(color.Gray).Y
		}
		cells[y/4*16+x/4] += int(shade)
	}
	return cells
}

func TestLooksDifferWithoutColourOnAnyPanel(t *testing.T) {
	looks := []Look{{Idle, false}, {Working, false}, {NeedsYou, false}, {Idle, true}, {Working, true}, {NeedsYou, true}, {Recording, true}}
	for _, panel := range []uint8{0x20, 0xf0} {
		for i, a := range looks {
			for _, b := range looks[:i] {
				first, second, apart := grey16(a, panel), grey16(b, panel), 0
				for cell := range first {
					if max(first[cell]-second[cell], second[cell]-first[cell]) > 16*32 {
						apart++
					}
				}
				if apart < 25 {
					t.Errorf("on %#x, %v and %v differ in only %d pixels", panel, a, b, apart)
				}
			}
		}
	}
}

func TestTheICOPointsAtItsPicture(t *testing.T) {
	file := Look{}.ICO()
	length, offset := binary.LittleEndian.Uint32(file[14:]), binary.LittleEndian.Uint32(file[18:])
	if !bytes.Equal(file[offset:offset+length], Look{}.PNG()) {
		t.Errorf("the directory gives %d bytes at %d", length, offset)
	}
}
