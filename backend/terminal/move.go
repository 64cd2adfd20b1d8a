package terminal

// Move makes dir the current directory, as a cd would.
func (s *Shell) Move(dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dir = dir
}
