package bridge

import (
	"hermes/backend/skill"
)

// Skills serves the list and the editor of skills. Each method sees them from a chat's folder, and names one by its own or else by name.
type Skills struct{ service }

// Shelves are the skills that are installed, and those that were put away.
type Shelves struct {
	Installed []skill.Skill `json:"installed"`
	Archived  []skill.Skill `json:"archived"`
	// Untrusted is the project's folder, if it has skills that wait to be trusted.
	Untrusted string `json:"untrusted,omitempty"`
}

// List returns every skill.
func (s *Skills) List(dir string) Shelves {
	library := s.engine.Skills(dir)
	shelves := Shelves{Installed: library.All(), Archived: append([]skill.Skill{}, library.Archived()...)}
	for _, one := range shelves.Installed {
		if one.Hidden == skill.Untrusted {
			shelves.Untrusted = library.Project
		}
	}
	return shelves
}

// Files lists a skill's, starting with SKILL.md.
func (s *Skills) Files(dir, name string) ([]string, error) {
	found, err := s.engine.Skills(dir).Find(name)
	if err != nil {
		return nil, err
	}
	return append([]string{skill.Main}, found.Files()...), nil
}

// Read returns the text of one.
func (s *Skills) Read(dir, name, file string) (string, error) {
	found, err := s.engine.Skills(dir).Find(name)
	if err != nil {
		return "", err
	}
	return found.Read(file)
}

// Save stores a file that read as was when the user began to edit it.
func (s *Skills) Save(dir, name, file, was, text string) error {
	defer s.engine.Announce()
	return s.engine.Skills(dir).Save(s.ctx, name, file, was, text)
}

// Create makes a skill from the text of its SKILL.md.
func (s *Skills) Create(dir, text string) error {
	defer s.engine.Announce()
	return s.engine.Skills(dir).Create(s.ctx, text)
}

// Remove moves a skill to the archive.
func (s *Skills) Remove(dir, name string) error {
	defer s.engine.Announce()
	return s.engine.Skills(dir).Remove(s.ctx, name)
}

// Restore brings one back.
func (s *Skills) Restore(name string) error {
	defer s.engine.Announce()
	return s.engine.Skills("").Restore(s.ctx, name)
}

// Pin keeps the curator and reviews from a skill, or lets them again.
func (s *Skills) Pin(dir, name string, pinned bool) error {
	defer s.engine.Announce()
	return s.engine.Skills(dir).Pin(s.ctx, name, pinned)
}

// Enable turns a skill on or off.
func (s *Skills) Enable(dir, name string, on bool) error {
	defer s.engine.Announce()
	return s.engine.Skills(dir).Enable(name, on)
}

// Trust lets the project's own skills be used.
func (s *Skills) Trust(dir string) error {
	defer s.engine.Announce()
	return s.engine.Skills(dir).Trust(true)
}

// Offered is what a source holds.
type Offered struct {
	Offers []skill.Offer `json:"offers"`
	Digest string        `json:"digest"`
}

// Preview fetches the skills at a source, or the one with a name, and installs nothing.
func (s *Skills) Preview(dir, source, name string) (Offered, error) {
	offers, err := s.engine.Hub(dir).Offers(s.ctx, s.engine.Skills(dir), source, name)
	return Offered{offers, skill.Digest(offers)}, err
}

// Install installs what Preview gave a digest for, unless that has changed since.
func (s *Skills) Install(dir, source, name, digest string) error {
	defer s.engine.Announce()
	offered, err := s.Preview(dir, source, name)
	if err == nil {
		_, err = s.engine.Skills(dir).Install(s.ctx, offered.Offers, digest, "")
	}
	return err
}
