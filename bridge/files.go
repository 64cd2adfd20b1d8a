package bridge

// Files serves the files pane.
type Files struct{ service }

// FilesStreams names the types of its streams, so that the front end gets them too.
type FilesStreams struct{}

func (s service) filesStreams() map[string]stream { return nil }

// Profile names the profile.
func (s *Files) Profile() string { return s.engine.Home.Profile }
