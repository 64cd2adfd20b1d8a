package wire

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAnEndlessReplyIsRefused(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, rand.Reader) }))
	defer server.Close()
	c, err := New("Chat", server.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	reply, err := c.HTTP().Get(server.URL)
	if err == nil {
		reply.Body.Close()
	}
	if !strings.Contains(fmt.Sprint(err), "the reply of Chat: it is larger than the limit of 64 MiB") {
		t.Error("got", err)
	}
}
