package wire

import (
	"strings"

	"hermes/backend/chat"
)

// A splitter gathers a reply's text and reasoning as they stream, and moves
// what a model wrote between think tags from the first to the second. A tag
// counts only at the start of a line outside a code fence, so an answer can
// talk about one.
type splitter struct {
	emit            func(chat.Draft)
	text, reasoning strings.Builder

	held    string // input that may turn out to start a tag or a fence
	closer  string // the tag that ends the open block, if there is one
	midLine bool
	fenced  bool
	trim    bool // drop white space, since a tag has just passed
}

const fence = "```"

func (s *splitter) write(text string) {
	s.held += text
	for s.held != "" {
		if !s.step() {
			return
		}
	}
}

// flush gives up waiting for the rest of a tag. An unclosed block stays reasoning.
func (s *splitter) flush() {
	if s.closer != "" {
		s.think(s.take(len(s.held)))
	} else {
		s.say(s.take(len(s.held)))
	}
}

// step consumes some of the held input, and reports false if it must see more.
func (s *splitter) step() bool {
	switch {
	case s.trim:
		s.held = strings.TrimLeft(s.held, " \t\r\n")
		s.trim = s.held == ""
	case s.closer != "":
		return s.stepInBlock()
	case s.midLine:
		line, _, ended := strings.Cut(s.held, "\n")
		if ended {
			line += "\n"
		}
		s.say(s.take(len(line)))
		s.midLine = !ended
	default:
		return s.stepAtLineStart()
	}
	return true
}

func (s *splitter) stepInBlock() bool {
	if thought, rest, closed := strings.Cut(s.held, s.closer); closed {
		s.think(thought)
		s.held, s.closer, s.trim = rest, "", true
		return true
	}
	safe := len(s.held)
	if i := strings.LastIndexByte(s.held, '<'); i >= 0 && strings.HasPrefix(s.closer, s.held[i:]) {
		safe = i
	}
	s.think(s.take(safe))
	return false
}

func (s *splitter) stepAtLineStart() bool {
	marks := []string{fence, "<think>", "<thinking>", "<thought>", "</think>"}
	if s.fenced || s.text.Len() > 0 && strings.HasPrefix(s.held, "    ") {
		marks = marks[:1] // tags in code are text
	}
	line := strings.TrimLeft(s.held, " \t")
	for _, mark := range marks {
		if rest, found := strings.CutPrefix(line, mark); found {
			s.pass(mark, rest)
			return true
		}
		if strings.HasPrefix(mark, line) {
			return false
		}
	}
	s.midLine = true
	return true
}

// pass acts on a mark at the start of a line, which rest follows.
func (s *splitter) pass(mark, rest string) {
	switch {
	case mark == fence:
		s.fenced, s.midLine = !s.fenced, true
	case mark != "</think>":
		if blank(s.text.String()) {
			s.text.Reset()
		}
		s.held, s.closer, s.trim = rest, "</"+mark[1:], true
	case s.reasoning.Len() == 0:
		// The server's prompt template opened the block, so all so far was thought.
		s.reasoning.WriteString(s.text.String())
		s.text.Reset()
		fallthrough
	default:
		s.held, s.trim = rest, true
	}
}

func (s *splitter) take(n int) string {
	taken := s.held[:n]
	s.held = s.held[n:]
	return taken
}

func (s *splitter) say(text string) {
	if text != "" {
		s.text.WriteString(text)
		s.emit(chat.Draft{Text: text})
	}
}

func (s *splitter) think(text string) {
	if text != "" {
		s.reasoning.WriteString(text)
		s.emit(chat.Draft{Reasoning: text})
	}
}
