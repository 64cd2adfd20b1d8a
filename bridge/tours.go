package bridge

// Tours shows tours and tips in the previewed page.
type Tours struct{ service }

// Profile names the profile.
func (s *Tours) Profile() string { return s.engine.Home.Profile }
