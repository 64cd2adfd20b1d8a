package goal

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"hermes/backend/chat"
)

// ParseHeartbeat reads "every 10m check the build".
func ParseHeartbeat(text string) (h chat.Heartbeat, err error) {
	const interval = `(\d+(?:\.\d+)?) *(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)`
	m := regexp.MustCompile(`(?is)^(?:every\s+)?` + interval + `\s+(\S.*)$`).FindStringSubmatch(text)
	if m == nil {
		return h, errors.New("say how often and what, as in /heartbeat every 10m check the build")
	}
	n, _ := strconv.ParseFloat(m[1], 64)
	n *= map[string]float64{"s": 1, "m": 60, "h": 3600, "d": 86400}[strings.ToLower(m[2][:1])]
	if n < 60 || n > 30*86400 {
		return h, errors.New("the interval must be from a minute to 30 days")
	}
	return chat.Heartbeat{Prompt: m[3], Seconds: int(n)}, nil
}

// Beat calls send each time that the interval has passed, until ctx ends. send may wait,
// and the next interval starts when it returns, so beats that were missed become one.
func Beat(ctx context.Context, h chat.Heartbeat, send func()) {
	for {
		select {
		case <-time.After(time.Duration(h.Seconds) * time.Second):
			send()
		case <-ctx.Done():
			return
		}
	}
}
