package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"
)

// marked is black but for its top left corner.
func marked(width, height int) image.Image {
	m := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(m, image.Rect(0, 0, width/2, height/2), image.White, image.Point{}, draw.Src)
	return m
}

func pngOf(m image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, m)
	return out.Bytes()
}

// look gives an image's size and its white corners.
func look(data []byte, region image.Rectangle) string {
	f, err := Fit(data, region)
	if err != nil {
		return err.Error()
	}
	m, _, _ := image.Decode(bytes.NewReader(f.Data))
	size, seen := m.Bounds().Size(), fmt.Sprint(f.Shown)
	for i, corner := range []string{"NW", "NE", "SW", "SE"} {
		if r, _, _, _ := m.At(i%2*(size.X-1), i/2*(size.Y-1)).RGBA(); r > 0x8000 {
			seen += " " + corner
		}
	}
	return seen
}

func TestFit(t *testing.T) {
	small := pngOf(marked(40, 20))
	for _, c := range []struct {
		data   []byte
		region image.Rectangle
		want   string
	}{
		{small, image.Rectangle{}, "(40,20) NW"},
		{small, image.Rect(10, 0, 99, 5), "(30,5) NW SW"},
		{small, image.Rect(50, 0, 60, 5), "the region is outside the image, which has 40 by 20 pixels"},
		{pngOf(marked(4000, 20)), image.Rectangle{}, "(2000,10) NW"},
		{small[:len(small)-30], image.Rectangle{}, "the image is damaged"},
		{[]byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"), image.Rectangle{}, "the image has 65535 by 65535 pixels, over"},
		{[]byte("<svg/>"), image.Rectangle{}, "that is not a PNG"},
	} {
		if got := look(c.data, c.region); got != c.want && (c.want[0] == '(' || !strings.HasPrefix(got, c.want)) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAPhotoIsTurnedUpright(t *testing.T) {
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, marked(40, 20), nil)
	for i, want := range []string{"(40,20) NW", "(40,20) NE", "(40,20) SE", "(40,20) SW", "(20,40) NW", "(20,40) NE", "(20,40) SE", "(20,40) SW"} {
		exif := fmt.Appendf(nil, "Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00%c\x00\x00", i+1)
		data := slices.Concat([]byte{0xff, 0xd8, 0xff, 0xe1, 0, byte(len(exif) + 2)}, exif, photo.Bytes()[2:])
		if got := look(data, image.Rectangle{}); got != want {
			t.Errorf("orientation %d gave %s, want %s", i+1, got, want)
		}
	}
}
