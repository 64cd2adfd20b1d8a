package wire

import (
	"bytes"
	"cmp"
	"mime/multipart"
	"net/textproto"

	"hermes/backend/platform"
)

// Form returns a multipart form with a file.
func Form(fields map[string]string, fileField string, file *platform.Upload) Body {
	var b bytes.Buffer // which takes every write
	form := multipart.NewWriter(&b)
	for name, value := range fields {
		_ = form.WriteField(name, value)
	}
	part, _ := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(fileField, file.Name)},
		"Content-Type":        {cmp.Or(file.Type, "application/octet-stream")},
	})
	_, _ = part.Write(file.Data)
	_ = form.Close()
	return Body{form.FormDataContentType(), b.Bytes()}
}
