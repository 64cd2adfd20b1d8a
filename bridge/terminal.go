package bridge

// Terminal serves the terminal pane.
type Terminal struct{ service }

// TerminalStreams names the types of its streams, so that the front end gets them too.
type TerminalStreams struct{}

func (s service) terminalStreams() map[string]stream { return nil }

// Profile names the profile.
func (s *Terminal) Profile() string { return s.engine.Home.Profile }
