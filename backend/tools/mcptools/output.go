package mcptools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes/backend/chat"
	"hermes/backend/redact"
	"hermes/backend/tool"
)

const (
	maxText   = 50_000
	maxImages = 8
)

// output gathers what a server returned. What a model cannot take goes into a file.
type output struct {
	cache   tool.Cache
	secrets *redact.Masker
	lines   []string
	images  []chat.Image
	// picture is the file of the first image, for people to see.
	picture string
}

func (b Box) newOutput() *output {
	return &output{cache: tool.Cache(b.Pool.Home.Path("cache", "mcp", "files")), secrets: b.Secrets}
}

func (o *output) say(line string) { o.lines = append(o.lines, line) }

func (o *output) add(content sdk.Content) {
	switch c := content.(type) {
	case *sdk.TextContent:
		o.say(c.Text)
	case *sdk.ImageContent:
		o.addData(c.MIMEType, c.Data)
	case *sdk.AudioContent:
		o.addData(c.MIMEType, c.Data)
	case *sdk.ResourceLink:
		o.say("[resource: " + entry(c.URI, c.Name, c.Description) + "]")
	case *sdk.EmbeddedResource:
		o.addResource(c.Resource)
	}
}

func (o *output) addResource(r *sdk.ResourceContents) {
	if r != nil && r.Blob != nil {
		o.addData(r.MIMEType, r.Blob)
	} else if r != nil {
		o.say(r.Text)
	}
}

// addStructured does nothing if the text is the same again, as the protocol advises servers to make it.
func (o *output) addStructured(value any) {
	fields, _ := value.(object)
	for _, line := range o.lines {
		if json.Valid([]byte(line)) || len(fields) == 1 && (fields["result"] == line || fields["content"] == line) {
			return
		}
	}
	if data, err := json.Marshal(value); err == nil && value != nil {
		o.say(string(data))
	}
}

func (o *output) addData(mediaType string, data []byte) {
	if strings.HasPrefix(mediaType, "text/") && utf8.Valid(data) {
		o.say(string(data))
		return
	}
	_, kind, _ := strings.Cut(mediaType, "/")
	kind, _, _ = strings.Cut(plain(kind), "_")
	if len(kind) < 3 || len(kind) > 4 {
		kind = "bin"
	}
	file, where := o.save(kind, data)
	if image, err := chat.NewImage(data); err == nil && len(o.images) < maxImages {
		o.picture = cmp.Or(o.picture, file)
		o.images, where = append(o.images, image), "attached, and "+where
	}
	o.say(fmt.Sprintf("[%s, %d bytes, %s]", cmp.Or(mediaType, "data"), len(data), where))
}

// save returns the file, and a remark on it for the model.
func (o *output) save(extension string, data []byte) (file, where string) {
	file, err := o.cache.Keep("*."+extension, data)
	if err != nil {
		return "", "not saved: " + err.Error()
	}
	return file, "saved as " + file
}

// result also returns its Value, to be added to.
func (o *output) result(failed bool) (tool.Result, object) {
	text, value := o.secrets.Mask(strings.Join(o.lines, "\n")), object{}
	if len(text) > maxText {
		_, where := o.save("txt", []byte(text))
		value["truncated"] = "The whole text is " + where
		text = tool.Clip(text, maxText)
	}
	result := tool.Result{Value: value, Images: o.images, Failed: failed, Details: chat.Details{Picture: o.picture}}
	if failed {
		text = cmp.Or(text, "the server reported a failure, and no reason")
		value["success"], value["error"], result.Details.Error = false, text, shorten(text, 2000)
	} else {
		value["result"], result.Details.Output = text, text
	}
	return result, value
}
