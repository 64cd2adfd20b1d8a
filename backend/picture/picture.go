// Package picture makes an image fit to send to a model.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // for Decode
	"image/jpeg"
	"image/png"

	_ "golang.org/x/image/bmp" // for Decode
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // for Decode

	"hermes/backend/chat"
)

const (
	// maxSide and maxBytes are what every provider takes, however many images a request has and once they are in base64.
	maxSide  = 2000
	maxBytes = chat.MaxImageSize * 3 / 4
	// maxPixels bounds the memory for decoding, which a small file can make huge.
	maxPixels = 64_000_000
)

// Fitted is an image that a model can take.
type Fitted struct {
	chat.Image
	// Whole is the size of the original when upright, and Shown that of Image.
	Whole, Shown image.Point
	// Changed is set unless Image is the original.
	Changed bool
}

// Fit turns an image upright, cuts out a region unless that is empty, and shrinks what is too large.
func Fit(data []byte, region image.Rectangle) (f Fitted, err error) {
	header, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil || header.Width == 0 || header.Height == 0:
		return f, errors.New("that is not a PNG, JPEG, GIF, WebP or BMP image")
	case header.Width*header.Height > maxPixels:
		return f, fmt.Errorf("the image has %d by %d pixels, over the limit of %d million", header.Width, header.Height, maxPixels/1_000_000)
	}
	// A damaged image would stay in the history, and make every later request fail.
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return f, fmt.Errorf("the image is damaged: %w", err)
	}
	turn := orientation(data)
	m, whole := upright(turn, image.Pt(header.Width, header.Height))
	area := image.Rectangle{Max: whole}
	if !region.Empty() {
		if area = area.Intersect(region); area.Empty() {
			return f, fmt.Errorf("the region is outside the image, which has %d by %d pixels", whole.X, whole.Y)
		}
	}
	scale := min(1, maxSide/float64(max(area.Dx(), area.Dy())))
	if scale == 1 && area.Size() == whole && turn == 1 && len(data) <= maxBytes && format != "bmp" {
		return Fitted{Image: chat.Image{MediaType: "image/" + format, Data: data}, Whole: whole, Shown: whole}, nil
	}
	m[2], m[5] = m[2]-float64(area.Min.X), m[5]-float64(area.Min.Y)
	for i := range m {
		m[i] *= scale
	}
	shown := image.Pt(max(1, int(float64(area.Dx())*scale+0.5)), max(1, int(float64(area.Dy())*scale+0.5)))
	canvas := image.NewRGBA(image.Rectangle{Max: shown})
	draw.Draw(canvas, canvas.Rect, image.White, image.Point{}, draw.Src)
	draw.BiLinear.Transform(canvas, m, source, source.Bounds(), draw.Over, nil)
	encoded, err := encode(canvas, format == "jpeg")
	return Fitted{encoded, whole, shown, true}, err
}

// encode keeps a drawing's text sharp, if that fits.
func encode(canvas image.Image, photo bool) (chat.Image, error) {
	var out bytes.Buffer
	if !photo && png.Encode(&out, canvas) == nil && out.Len() <= maxBytes {
		return chat.NewImage(out.Bytes())
	}
	out.Reset()
	if err := jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 85}); err != nil {
		return chat.Image{}, err
	}
	return chat.NewImage(out.Bytes())
}

// upright returns the transform that undoes an Exif orientation, and the size that results.
func upright(orientation int, size image.Point) (f64.Aff3, image.Point) {
	w, h := float64(size.X), float64(size.Y)
	if orientation > 4 {
		size = image.Pt(size.Y, size.X)
	}
	return []f64.Aff3{
		{1, 0, 0, 0, 1, 0}, {-1, 0, w, 0, 1, 0}, {-1, 0, w, 0, -1, h}, {1, 0, 0, 0, -1, h},
		{0, 1, 0, 1, 0, 0}, {0, -1, h, 1, 0, 0}, {0, -1, h, -1, 0, w}, {0, 1, 0, -1, 0, w},
	}[orientation-1], size
}
