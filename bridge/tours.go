package bridge

import "hermes/backend/tour"

// Tours shows tours and tips in the previewed page.
type Tours struct{ service }

// InPage performs a command in the page of a chat's preview.
func (s *Tours) InPage(chat string, c tour.Command) (tour.Outcome, error) {
	return s.engine.TourPage(s.ctx, chat, c)
}
