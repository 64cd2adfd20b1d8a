package chat

// Project is a named set of folders in which chats work.
type Project struct {
	ID   string `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
	// Folders may be empty. Chats start in the first.
	Folders []string `json:"folders"`
}

// Primary returns the folder in which chats start, or "" if there is none.
func (p Project) Primary() string {
	if len(p.Folders) == 0 {
		return ""
	}
	return p.Folders[0]
}
