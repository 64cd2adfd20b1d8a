package wire

import (
	"bytes"
	"cmp"
	"mime/multipart"
	"net/textproto"
	"net/url"

	"hermes/backend/platform"
)

// Fields returns a form without a file. Fields that are not text go as JSON.
func Fields(fields Object) Body {
	values := url.Values{}
	for name, value := range fields {
		values.Set(name, field(value))
	}
	return Body{"application/x-www-form-urlencoded", []byte(values.Encode())}
}

func field(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return JSON(value)
}

// Form returns a multipart form with a file.
func Form(fields Object, fileField string, file *platform.Upload) Body {
	var b bytes.Buffer // which takes every write
	form := multipart.NewWriter(&b)
	for name, value := range fields {
		_ = form.WriteField(name, field(value))
	}
	part, _ := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(fileField, file.Name)},
		"Content-Type":        {cmp.Or(file.Type, "application/octet-stream")},
	})
	_, _ = part.Write(file.Data)
	_ = form.Close()
	return Body{form.FormDataContentType(), b.Bytes()}
}
