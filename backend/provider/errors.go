package provider

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hermes/backend/provider/wire"
)

// Kind sorts failures by what can be done about them.
type Kind string

// The kinds of failure.
const (
	// Auth is a key that is wrong or lacks a permission.
	Auth Kind = "auth"
	// Quota is spent credit, or a limit that will not lift soon.
	Quota Kind = "quota"
	// RateLimit is a limit that lifts after a short wait.
	RateLimit Kind = "rate_limit"
	// Overflow is a conversation too long for the model.
	Overflow Kind = "overflow"
	// Unavailable is a server that is down, overloaded, silent or cut off.
	Unavailable Kind = "unavailable"
	// NotFound is an unknown model or a wrong address.
	NotFound Kind = "not_found"
	// Refused is a reply withheld by the provider's filter.
	Refused Kind = "refused"
	// Empty is a reply with neither text nor calls.
	Empty Kind = "empty"
	// Runaway is a reply that passed the size limit.
	Runaway Kind = "runaway"
	// Rejected is any other request that the server will not take.
	Rejected Kind = "rejected"
)

// Error is a failed request. It never holds a key.
type Error struct {
	Kind Kind
	// Provider is the route's Name.
	Provider string
	// Status is the HTTP status, or 0 if there was none.
	Status  int
	Message string
	// Window is the model's real context window, if the server told it.
	Window int
	// RetryAfter is the wait that the server asked for, if it did.
	RetryAfter *time.Duration

	keySource string
	// hint takes the place of the one for its Kind.
	hint string
	// words holds all that the server said, in lower case.
	words string
	// prompt is the server's count of the tokens sent, if it told it.
	prompt int
	// finished is set for an Empty reply that the model itself ended.
	finished bool
}

func (e *Error) Error() string {
	if e.Status != 0 {
		return fmt.Sprintf("%s: %s (HTTP %d)", e.Provider, e.Message, e.Status)
	}
	return e.Provider + ": " + e.Message
}

// Overflowed reports whether err says that a request was too long.
func Overflowed(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == Overflow
}

// Hint says what a person should do.
func (e *Error) Hint() string {
	if e.hint != "" {
		return e.hint
	}
	switch e.Kind {
	case Auth:
		return "Check " + cmp.Or(e.keySource, "api_key in config.yaml") + ", and that the key may use this model."
	case Quota:
		if e.RetryAfter != nil && *e.RetryAfter >= time.Minute {
			return fmt.Sprintf("The limit lifts in %s. Wait, or switch with /model.", e.RetryAfter.Round(time.Minute))
		}
		return "Add credit or raise the limit with the provider, or switch with /model."
	case RateLimit:
		return "Wait a little and retry, or switch with /model."
	case Overflow:
		return "Start a new chat with /new, or switch with /model to one with a larger context window."
	case Unavailable:
		return "Check that the server is up and can be reached, then retry."
	case NotFound:
		return "Check the model's name and the provider's base_url and api_mode, or pick a model with /model."
	case Refused:
		return "Reword the request, or switch with /model."
	}
	return "Retry, or switch with /model."
}

// longestWait separates a rate limit, which is waited out, from a quota.
const longestWait = 2 * time.Minute

// classify turns what a server said into an Error. The status is 0 for a fault
// inside a successful response, which is then judged by its words.
func classify(status int, header http.Header, f *wire.Fault) *Error {
	e := &Error{
		Status:  cmp.Or(status, f.Status),
		Message: cmp.Or(f.Message, http.StatusText(status), "the server reported an error"),
		words:   strings.ToLower(f.Code + " " + f.Param + " " + f.Message),
	}
	e.RetryAfter = retryAfter(header, f, e.words)
	e.Kind = kindOf(e.Status, e.words)
	if e.Kind == Overflow {
		e.Window, e.prompt = cmp.Or(f.Window, statedWindow(e.words)), cmp.Or(f.Prompt, statedPrompt(e.words))
	}
	if e.Kind == RateLimit && e.RetryAfter != nil && *e.RetryAfter > longestWait {
		e.Kind = Quota
	}
	return e
}

func kindOf(status int, words string) Kind {
	says := func(phrases ...string) bool { return containsAny(words, phrases...) }
	switch {
	case status == http.StatusPaymentRequired,
		says("insufficient_quota", "insufficient balance", "insufficient credit", "credit balance", "usage_limit", "usage limit"):
		return Quota
	case status == http.StatusTooManyRequests, says("rate_limit", "rate limit", "resource_exhausted"):
		return RateLimit
	case status == http.StatusUnauthorized,
		says("authentication_error", "invalid_api_key", "api key not valid", "valid api key", "incorrect api key"):
		return Auth
	case status == http.StatusRequestEntityTooLarge, soundsLikeOverflow(words):
		return Overflow
	case says("content_filter", "content_policy", "moderation"):
		return Refused
	case status == http.StatusForbidden, says("permission_error"):
		return Auth
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed,
		says("model_not_found", "not_found_error", "not a valid model", "unexpected endpoint"):
		return NotFound
	case status >= 500, status == http.StatusRequestTimeout, status == http.StatusConflict,
		status == 0 && !says("invalid_"):
		return Unavailable
	}
	return Rejected
}

func soundsLikeOverflow(words string) bool {
	return containsAny(words,
		"context_length", "context length", "context_size", "context size", "context window", "context_window", "context limit",
		"prompt is too long", "prompt too long", "input is too long", "maximum prompt length", "input token count",
		"input length", "max_model_len", "maximum model length", "model token limit", "reduce the length")
}

func statedWindow(words string) int {
	return firstNumber(words,
		`context limit: \d+ \+ \d+ > (\d+)`,
		`tokens > (\d+) maximum`,
		`(?:context|prompt|model) (?:length|size|window)(?: is| of)?(?: only)? \(?(\d+)`,
		`tokens allowed \((\d+)`,
		`(?:allowed input length of|token limit:|input length should be \[\d+,) (\d+)`)
}

// statedPrompt finds the size of the input, apart from the output allowance.
func statedPrompt(words string) int {
	total := firstNumber(words, `requested (?:about |a total of )?(\d+) tokens`)
	if output := firstNumber(words, `(\d+) (?:in|tokens for) the (?:completion|output)`); total > output && output > 0 {
		return total - output
	}
	return firstNumber(words, `context limit: (\d+) \+`, `(\d+) input tokens`)
}

// firstNumber returns the number captured by the first pattern that matches.
// Patterns are compiled here, where time is cheap, and not at start-up.
func firstNumber(words string, patterns ...string) int {
	words = plainNumbers(words)
	for _, pattern := range patterns {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(words); m != nil {
			n, _ := strconv.Atoi(m[1])
			return n
		}
	}
	return 0
}

// plainNumbers drops the commas between thousands.
func plainNumbers(words string) string {
	return regexp.MustCompile(`\b\d{1,3}(,\d{3})+\b`).ReplaceAllStringFunc(words, func(number string) string {
		return strings.ReplaceAll(number, ",", "")
	})
}

// retryAfter finds the wait in the headers or the body. One that lies in the
// past is ignored, as it shows only that a clock is wrong.
func retryAfter(header http.Header, f *wire.Fault, words string) *time.Duration {
	seconds := -1.0
	value := header.Get("Retry-After")
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if s, err := strconv.ParseFloat(value, 64); err == nil {
		seconds = s
	} else if at, err := http.ParseTime(value); err == nil {
		now, err := http.ParseTime(header.Get("Date")) // our own clock may differ from the server's
		if err != nil {
			now = time.Now()
		}
		seconds = at.Sub(now).Seconds()
	}
	if seconds < 0 {
		seconds = cmp.Or(f.ResetSeconds, statedWait(words))
	}
	if seconds >= 0 {
		const month = 31 * 24 * 60 * 60
		return new(time.Duration(min(seconds, month) * float64(time.Second)))
	}
	return nil
}

// statedWait reads "try again in 1m30s" or "resets in 5 hours" as seconds, or gives -1.
func statedWait(words string) float64 {
	const amount = `(\d+(?:\.\d+)?) ?(ms|milli|month|[smhdw])[a-z]*[ ,]*`
	phrase := regexp.MustCompile(`(?:again|retry|resets?) (?:in|after) (?:` + amount + `)+`).FindString(words)
	if phrase == "" {
		return -1
	}
	units := map[string]float64{"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "month": 30 * 86400}
	var seconds float64
	for _, m := range regexp.MustCompile(amount).FindAllStringSubmatch(phrase, -1) {
		n, _ := strconv.ParseFloat(m[1], 64)
		seconds += n * units[m[2]]
	}
	return seconds
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
