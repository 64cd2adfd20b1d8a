package frontend

import _ "embed"

//go:embed src/app/menus.json
var menus string

// Menus returns the table of the window's actions, as JSON.
func Menus() []byte { return []byte(menus) }
