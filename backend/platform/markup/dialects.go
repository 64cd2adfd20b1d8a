package markup

import (
	"cmp"
	"strings"
)

// Plain has no markup at all.
func Plain(source string) string { return plain().render(source) }

func plain() dialect {
	same := func(raw string) string { return raw }
	return dialect{
		text: same, code: same,
		block: func(_, raw string) string { return raw },
		style: func(_ Style, inner string) string { return inner },
		link:  spelledOut,
		quote: quoted,
	}
}

// Discord leaves mentions alone, since each message there says whom it may ping.
func Discord(source string) string {
	return dialect{
		text: func(raw string) string { return escape(raw, "\\*_~`|<[", "#>-") },
		code: func(raw string) string {
			if strings.Contains(raw, "`") {
				return "`` " + strings.ReplaceAll(raw, "`", "`"+joiner) + " ``"
			}
			return "`" + raw + "`"
		},
		block: func(language, raw string) string { return "```" + language + "\n" + unfenced(raw) + "\n```" },
		style: marks("**", "*", "~~"),
		link: func(address, label string) string {
			if label == "" || strings.Contains(label, "://") { // it refuses a label that looks like an address
				return strings.TrimSpace(label + " " + address)
			}
			return "[" + label + "](<" + address + ">)"
		},
		quote:    quoted,
		headings: 3,
	}.render(source)
}

// Slack is mrkdwn, in which every mention starts with a <.
func Slack(source string) string {
	text := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	return dialect{
		text:  func(raw string) string { return text(Defuse(raw)) },
		code:  func(raw string) string { return "`" + text(strings.ReplaceAll(raw, "`", "ˋ")) + "`" },
		block: func(_, raw string) string { return "```\n" + text(unfenced(raw)) + "\n```" },
		style: marks("*", "_", "~"),
		link: func(address, label string) string {
			return "<" + strings.TrimSuffix(text(address)+"|"+strings.ReplaceAll(label, "\n", " "), "|") + ">"
		},
		quote: quoted,
	}.render(source)
}

// Mattermost is Markdown again. The server looks for mentions everywhere but in code.
func Mattermost(source string) string {
	text := func(raw string) string {
		out := escape(Defuse(raw), "\\*_~`|<[]&", "#>-+=")
		if before, ok := strings.CutSuffix(out, "!"); ok { // which would make a picture of a link
			return before + `\!`
		}
		return out
	}
	fence := func(least, raw string) string {
		for strings.Contains(raw, least) {
			least += "`"
		}
		return least
	}
	return dialect{
		text: text,
		code: func(raw string) string {
			if strings.Contains(raw, "@") { // in a table or beside other code, a span may not be read as one
				raw = defuseCrowds(raw)
			}
			mark := fence("`", raw)
			if mark != "`" {
				raw = " " + raw + " "
			}
			return mark + raw + mark
		},
		block: func(language, raw string) string {
			return fence("```", raw) + language + "\n" + raw + "\n" + fence("```", raw)
		},
		style: marks("**", "*", "~~"),
		link: func(address, label string) string {
			return "[" + cmp.Or(label, text(address)) + "](<" + strings.ReplaceAll(address, "@", "%40") + ">)"
		},
		quote:    quoted,
		headings: 6,
		native:   true,
	}.render(source)
}

// defuseCrowds spares other names, so that code such as @scope/package can be copied.
func defuseCrowds(raw string) string {
	parts := strings.Split(raw, "@")
	for i, part := range parts[1:] {
		for _, crowd := range []string{"all", "channel", "here"} {
			if strings.HasPrefix(strings.ToLower(part), crowd) {
				parts[i+1] = joiner + part
			}
		}
	}
	return strings.Join(parts, "@")
}

func quoted(inner string) string { return prefix("> ", inner) }

func spelledOut(address, label string) string {
	if label == "" || label == address {
		return address
	}
	return label + " (" + address + ")"
}

// unfenced is for the services whose blocks any three backticks end.
func unfenced(raw string) string {
	if !strings.Contains(raw, "```") {
		return raw
	}
	return strings.ReplaceAll(raw, "``", "`"+joiner+"`"+joiner)
}

// marks closes a style at each line's end, as Slack needs.
func marks(bold, italic, strike string) func(Style, string) string {
	return func(s Style, inner string) string {
		mark := [...]string{Bold: bold, Italic: italic, Strike: strike}[s]
		return mark + strings.ReplaceAll(inner, "\n", mark+"\n"+mark) + mark
	}
}

// escape puts a backslash before some characters anywhere, and before others at a line's start.
func escape(raw, anywhere, first string) string {
	var b strings.Builder
	start := true
	for _, r := range raw {
		if strings.ContainsRune(anywhere, r) || start && strings.ContainsRune(first, r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		start = r == '\n'
	}
	return b.String()
}
