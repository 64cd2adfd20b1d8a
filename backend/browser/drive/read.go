package drive

import (
	"context"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

// Read returns the page's visible text.
func (p Pilot) Read(ctx context.Context) (text string, report *Report, err error) {
	report, err = p.inspect(ctx, func(ctx context.Context, r *run) error {
		v, err := r.look(ctx, false)
		if err != nil {
			return err
		}
		text = r.passwords.mask(v.text())
		r.report.URL, r.report.Title = r.page.Tab().Info().URL, v.title
		r.notePartial(v)
		if r.page.Tab().Info().Loading {
			r.note("The page is still loading.")
		}
		return nil
	})
	return text, report, err
}

// Image is a picture on a page.
type Image struct {
	Src    string `json:"src"`
	Alt    string `json:"alt"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Images lists the page's visible pictures that have an address, each once.
func (p Pilot) Images(ctx context.Context) ([]Image, error) {
	images := []Image{}
	_, err := p.inspect(ctx, func(ctx context.Context, r *run) error {
		v, err := r.look(ctx, false)
		if err != nil {
			return err
		}
		for _, f := range v.frames {
			var found []Image
			if err := r.call(ctx, f, &found, "listImages"); err != nil {
				return err
			}
			for _, image := range found {
				image.Src, image.Alt = r.short(image.Src, 2000), r.short(image.Alt, 200)
				if !slices.Contains(images, image) {
					images = append(images, image)
				}
			}
		}
		return nil
	})
	return images, err
}

// Screenshot returns the viewport as a JPEG. If numbered, each element in view has a
// number on it, which is its place among the report's elements, counting from 1.
func (p Pilot) Screenshot(ctx context.Context, numbered bool) (jpeg []byte, report *Report, err error) {
	report, err = p.inspect(ctx, func(ctx context.Context, r *run) error {
		v, err := r.look(ctx, false)
		if err != nil {
			return err
		}
		r.report.URL, r.report.Title = r.page.Tab().Info().URL, v.title
		defer r.unveil(v)
		if _, err := r.veil(ctx, v, "look"); err != nil {
			return err
		}
		if numbered {
			defer r.removeNumbers(v)
			if err := r.number(ctx, v); err != nil {
				return err
			}
		}
		return r.patiently(ctx, v.frames[0], func(ctx context.Context) error {
			shot, err := devtools.Call(ctx, r.page.Session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(75))})
			jpeg = shot.Data
			return err
		})
	})
	return jpeg, report, err
}

func (r *run) number(ctx context.Context, v *view) error {
	controls := v.inView()
	r.book.numbered, r.book.inventoried, r.report.Elements = nil, true, r.elements(controls)
	marks := map[browser.Frame][]mark{}
	for i, c := range controls {
		r.book.numbered = append(r.book.numbered, c.ref)
		marks[c.frame] = append(marks[c.frame], mark{fmt.Sprint("number:", i), c.Node, fmt.Sprint(i + 1)})
	}
	for f, list := range marks {
		if err := r.call(ctx, f, nil, "(list) => (addMarks(list), nextFrame())", list); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) removeNumbers(v *view) {
	for _, f := range v.frames {
		f.Send(`() => removeMarks("number:")`)
	}
}

// veil hides what is in the password fields until unveil, and reports whether any is filled.
func (r *run) veil(ctx context.Context, v *view, what string) (filled bool, err error) {
	for _, f := range v.frames {
		var here bool
		if err := r.call(ctx, f, &here, "veilPasswords", what); err != nil {
			return false, err
		}
		filled = filled || here
	}
	return filled, nil
}

func (r *run) unveil(v *view) {
	for _, f := range v.frames {
		f.Send("unveilPasswords")
	}
}
