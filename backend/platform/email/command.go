package email

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// closing matches a line that a mail program adds, or a blank one.
var closing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:|--|(?:[-_=*—] ?){3,}|-{2,} ?\pL.*-{2,}|>.*|From: .*@.*|` +
		`(?:Sent (?:from|with|via) |Get Outlook |Envoyé (?:de|depuis) |Enviado (?:de|desde|do) |Inviato da|Gesendet (?:von|mit) |Von meinem |Verzonden vanaf ).{1,60})$`)
})

// commandOf returns the command that a mail begins with. Its arguments may go on in further lines, but a greeting or a signature is none.
func commandOf(text string) string {
	lines := strings.Split(text, "\n")
	if name := strings.ToLower(strings.Fields(text)[0]); name == "/approve" || name == "/deny" {
		lines = lines[:1] // they take a word at most, so any signature can be told from it
	}
	if end := slices.IndexFunc(lines, func(line string) bool { return closing().MatchString(strings.TrimSpace(line)) }); end > 0 {
		lines = lines[:end]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
