package document

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

const (
	maxRatio = 200 // real documents pack to a tenth or so
	maxDepth = 1000
)

// An archive is an Office file: XML parts in a zip.
type archive struct {
	zip *zip.Reader
	// room is how many more bytes may be unpacked. Package zip fails a part that
	// outgrows its stated size, so the stated sizes can be trusted.
	room int64
}

func openArchive(file *io.SectionReader) (*archive, error) {
	z, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("it is damaged, protected by a password or in an older format: %w", err)
	}
	return &archive{zip: z, room: maxUnpacked}, nil
}

// walk calls visit with each XML token of a part.
func (a *archive) walk(ctx context.Context, part string, visit func(*xml.Decoder, xml.Token) error) error {
	f, err := a.zip.Open(part)
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.Size() < 0 || info.Size() > a.room {
		return fmt.Errorf("it unpacks to more than the limit of %d MiB", maxUnpacked>>20)
	}
	if h, ok := info.Sys().(*zip.FileHeader); ok && h.UncompressedSize64 > maxText && h.UncompressedSize64/maxRatio > h.CompressedSize64 {
		return fmt.Errorf("it unpacks to more than %d times its size, as a zip bomb does", maxRatio)
	}
	a.room -= info.Size()

	d := xml.NewTokenDecoder(&guardedTokens{ctx: ctx, raw: xml.NewDecoder(f)})
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(d, token)
		}
		if err != nil {
			return fmt.Errorf("its part %s is damaged: %w", part, err)
		}
	}
}

// guardedTokens keeps the limits in force while a decoder skips or decodes a
// whole element.
type guardedTokens struct {
	ctx   context.Context
	raw   *xml.Decoder
	depth int
}

func (g *guardedTokens) Token() (xml.Token, error) {
	token, err := g.raw.RawToken()
	switch token.(type) {
	case xml.StartElement:
		g.depth++
	case xml.EndElement:
		g.depth--
	}
	if g.depth > maxDepth {
		return nil, errors.New("its elements nest too deeply")
	}
	if g.ctx.Err() != nil {
		return nil, g.ctx.Err()
	}
	return token, err
}

// each decodes every element of a name in a part, one at a time.
func each[T any](ctx context.Context, a *archive, part, name string, visit func(T) error) error {
	return a.walk(ctx, part, func(d *xml.Decoder, token xml.Token) error {
		start, ok := token.(xml.StartElement)
		if !ok || start.Name.Local != name {
			return nil
		}
		var element T
		if err := d.DecodeElement(&element, &start); err != nil {
			return err
		}
		return visit(element)
	})
}
