package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/platform"
	"hermes/backend/post"
	"hermes/backend/session"
	"hermes/backend/tool"
	"hermes/backend/tui/paint"
)

// part names the part of a question that is open.
func (q *question) part() string  { return q.ID + "." + strconv.Itoa(len(q.replies)) }
func (q *question) draft() string { return "question " + q.part() }

// letter masks before it escapes or cuts, either of which would hide a secret from the mask.
func (q *question) letter(mask func(string) string, traits platform.Traits) post.Letter {
	l := post.Letter{Place: q.place, ReplyTo: q.replyTo}
	if q.Approval != nil {
		l.Text, l.Buttons = q.approvalText(mask, traits), q.approvalButtons()
		return l
	}
	const mostButtons = 5
	c := q.Clarify[len(q.replies)]
	l.Text = post.Plain(mask(c.Question)) + "\n"
	for i, choice := range c.Choices {
		choice = mask(choice)
		l.Text += fmt.Sprintf("\n%d. %s", i+1, post.Plain(paint.Line(choice)))
		if !c.Multi && len(c.Choices) <= mostButtons {
			l.Buttons = append(l.Buttons, platform.Button{Label: session.OneLine(choice, 40), Data: fmt.Sprint(q.part(), " ", i+1)})
		}
	}
	if c.Multi && len(c.Choices) > 0 {
		l.Text += "\n\nAnswer with one number or several, or in your own words."
	} else if len(c.Choices) > 0 {
		l.Text += "\n\nAnswer with a number, or in your own words."
	}
	return l
}

func subject(a *chat.Approval) string {
	return paint.Reveal(cmp.Or(a.Command, strings.Join(a.Paths, "\n"), a.Tool))
}

func (q *question) approvalText(mask func(string) string, traits platform.Traits) string {
	plain := func(text string) string { return post.Plain(mask(text)) }
	a, who := q.Approval, "Hermes"
	if a.Agent != "" {
		who = fmt.Sprintf("The subagent for %q", a.Agent)
	}
	if q.from != "" {
		who = fmt.Sprintf("On your computer, in %q, %s", q.from, strings.Replace(who, "The", "the", 1))
	}
	text := plain(fmt.Sprintf("%s asks to use %s:", who, a.Tool)) + "\n" + post.Code("", subject(a)) + "\n"
	if a.Command != "" && len(a.Paths) > 0 {
		text += plain("Files: "+paint.Reveal(strings.Join(a.Paths, ", "))) + "\n"
	}
	if text += plain("Why it asks: " + strings.Join(a.Reasons, "; ")); traits.Buttons {
		return text
	}
	how := "Send /approve or /deny."
	if !a.OnceOnly {
		how += " /approve session allows such calls in this chat, and /approve always for good."
	}
	if traits.Bang {
		how = strings.ReplaceAll(how, "/", "!")
	}
	return text + "\n\n" + how
}

func (q *question) approvalButtons() (buttons []platform.Button) {
	add := func(label string, choice chat.Choice) {
		buttons = append(buttons, platform.Button{Label: label, Data: q.ID + " " + string(choice)})
	}
	if add("Allow once", chat.Once); !q.Approval.OnceOnly {
		add("This chat", chat.ForChat)
		add("Always", chat.Always)
	}
	add("Deny", chat.Deny)
	return buttons
}

// closing takes the question's place.
func (q *question) closing(mask func(string) string, outcome string) post.Letter {
	return post.Letter{Place: q.place, Draft: q.draft(), Text: q.summary(mask, outcome)}
}

// summary is short enough for one message. It masks before it cuts, since half of a secret would not be recognised.
func (q *question) summary(mask func(string) string, outcome string) string {
	line := func(text string) string { return session.OneLine(mask(text), 300) }
	if q.Approval != nil {
		return post.Code("", line(subject(q.Approval))) + "\n" + post.Plain(line(outcome))
	}
	return post.Plain(line(q.Clarify[len(q.replies)].Question) + "\n→ " + line(outcome))
}

// picked turns numbers into the choices that they stand for, and takes anything else as it is.
func picked(c chat.Clarification, text string) (values []string) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || n > len(c.Choices) || values != nil && !c.Multi {
			return []string{text}
		}
		if !slices.Contains(values, c.Choices[n-1]) {
			values = append(values, c.Choices[n-1])
		}
	}
	if values == nil {
		return []string{text}
	}
	return values
}

// markdown puts the result of a command into a message.
func markdown(r command.Result) string {
	const longest = 12_000
	var lines []string
	for _, row := range r.Rows {
		switch {
		case row.Value == "":
			lines = append(lines, "\n**"+post.Plain(row.Label)+"**")
		case strings.HasPrefix(row.Label, "/"): // which the platforms make a link of
			lines = append(lines, post.Plain(row.Label+" – "+row.Value))
		default:
			lines = append(lines, "**"+post.Plain(cmp.Or(strings.TrimSpace(row.Label), "·"))+"**  "+post.Plain(row.Value))
		}
	}
	switch text := tool.Clip(r.Text, longest); {
	case r.Context != nil:
		lines = append(lines, "", post.Code("", paint.Clean(strings.Join(paint.Page{Width: 48}.Result(command.Result{Context: r.Context}), "\n"))))
	case r.Diff:
		lines = append(lines, "", post.Code("diff", text))
	case strings.Contains(text, "\n") && strings.Contains(text, "  "): // columns
		lines = append(lines, "", post.Code("", text))
	default:
		lines = append(lines, "", post.Plain(text))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
