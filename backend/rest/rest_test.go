package rest

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestAnEndlessReplyIsRefused(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, rand.Reader) }))
	defer server.Close()
	var text string
	err := Service{Name: "Search", URL: server.URL, Timeout: time.Minute}.Call(t.Context(), http.MethodGet, "/", nil, &text)
	if text != "" || !strings.Contains(fmt.Sprint(err), "the reply of Search: it is larger than the limit of 64 MiB") {
		t.Errorf("got %d bytes, %v", len(text), err)
	}
}
