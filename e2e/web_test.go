package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestDoctorTriesTheServices(t *testing.T) {
	u := newUser(t)
	u.configure("browser:\n  executable: none\n") // which is a fault, and saves starting one
	u.has(u.run(1, "doctor", "--quick").stdout, "! Web search", "app.tavily.com", "Images", "fal.ai", "Home Assistant", "long-lived")

	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer right" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{"version":"2026.1","results":[]}`)
	}))
	defer service.Close()
	u.env = append(u.env, "TAVILY_BASE_URL="+service.URL, "HASS_URL="+service.URL, "TAVILY_API_KEY=wrong", "HASS_TOKEN=right")
	u.has(u.run(1, "doctor").stdout, "✗ Web search", "401", "check TAVILY_API_KEY", "✓ Home Assistant", "2026.1")
}
