package bridge

// Review serves the review pane.
type Review struct{ service }

// ReviewStreams names the types of its streams, so that the front end gets them too.
type ReviewStreams struct{}

func (s service) reviewStreams() map[string]stream { return nil }

// Profile names the profile.
func (s *Review) Profile() string { return s.engine.Home.Profile }
