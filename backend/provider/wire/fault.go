package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
)

// Fault is an error in a server's own words. Any field may be missing.
type Fault struct {
	Message string
	// Code joins the server's names for the error, such as its type and code.
	Code string
	// Param is the request parameter at fault.
	Param string
	// Status is an HTTP status stated in the body.
	Status int
	// Window and Prompt are sizes in tokens.
	Window, Prompt int
	// ResetSeconds is the time until a limit is lifted.
	ResetSeconds float64
}

func (f *Fault) Error() string { return f.Message }

// ParseFault reads an error body in any of the shapes that servers use.
func ParseFault(body []byte) *Fault {
	f := &Fault{}
	f.absorb(body)
	f.Code = strings.TrimSpace(f.Code)
	if text := string(bytes.TrimSpace(body)); !strings.HasPrefix(text, "<") {
		f.Message = cmp.Or(f.Message, text)
	}
	return f
}

// absorb adds what data says. An inner error is the more exact, so it wins.
func (f *Fault) absorb(data []byte) {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil && len(list) > 0 {
		data = list[0]
	}
	var text string
	if json.Unmarshal(data, &text) == nil {
		f.Message = cmp.Or(text, f.Message)
		return
	}
	var e struct {
		Message, Param     string
		Type, Code, Status any
		Error, Detail      json.RawMessage
		ErrorMessage       string  `json:"error_message"`
		Window             int     `json:"n_ctx"`
		Prompt             int     `json:"n_prompt_tokens"`
		Reset              float64 `json:"resets_in_seconds"`
		// Raw is the error that a router got from the provider behind it.
		Metadata struct{ Raw string }
	}
	if Unmarshal(data, &e) != nil {
		return
	}
	for _, code := range []any{e.Type, e.Code, e.Status} {
		f.addCode(code)
	}
	f.Param = cmp.Or(e.Param, f.Param)
	f.Window, f.Prompt = cmp.Or(e.Window, f.Window), cmp.Or(e.Prompt, f.Prompt)
	f.ResetSeconds = cmp.Or(e.Reset, f.ResetSeconds)
	f.absorb(e.Detail)
	f.absorb(e.Error)
	if own := cmp.Or(e.Message, e.ErrorMessage); own != "" && !bytes.HasPrefix(e.Error, []byte("{")) {
		f.Message = own
	}
	if raw := e.Metadata.Raw; raw != "" {
		f.Message += ": " + ParseFault([]byte(raw)).Message
	}
}

func (f *Fault) addCode(code any) {
	var status int
	switch code := code.(type) {
	case float64:
		status = int(code)
	case string:
		status, _ = strconv.Atoi(code)
		f.Code += " " + code
	}
	if status >= 400 && status < 600 {
		f.Status = status
	}
}

// present reports whether an optional field holds anything.
func present(field json.RawMessage) bool {
	switch string(field) {
	case "", "null", `""`, "{}", "false":
		return false
	}
	return true
}
