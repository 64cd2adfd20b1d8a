package approval

import (
	"slices"
	"strings"

	"hermes/backend/approval/script"
)

// windows reviews the programs of Windows, which Git Bash and WSL can start too.
func (r *review) windows(c *script.Call) {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = strings.ToLower(strings.Replace(arg, "//", "/", 1)) // Git Bash wants //s for /s
	}
	has := func(words string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return script.Among(arg, words) })
	}
	switch c.Name {
	case "powershell", "pwsh", "cmd":
		r.windowsShell(c, args)
	case "del", "erase", "rd", "rmdir", "remove-item", "ri":
		if has("/s /f /q -recurse -force -r -fo") {
			r.danger(c, "Windows forced delete")
		}
	case "iex", "invoke-expression":
		if c.Guessed { // in bash, iex is Elixir's shell
			r.danger(c, "PowerShell Invoke-Expression")
		}
	case "format", "format.com":
		if len(args) > 0 && len(args[0]) == 2 && args[0][1] == ':' {
			r.block(c, "format filesystem")
		}
	case "format-volume", "clear-disk":
		r.block(c, "format filesystem")
	case "stop-computer", "restart-computer":
		r.block(c, "system shutdown or reboot")
	case "diskpart", "bcdedit":
		r.danger(c, "Windows disk or boot configuration")
	case "reg":
		if has("add") && strings.Contains(strings.ToLower(c.Source), `currentversion\run`) {
			r.add(guarded, labelLogin, c.Source)
		} else if has("add delete import restore") {
			r.danger(c, "Windows registry change")
		}
	case "vssadmin", "wmic", "wbadmin":
		if has("delete") {
			r.danger(c, "delete Windows shadow copies or backups")
		}
	case "taskkill", "stop-process":
		if has("/f -f -force") {
			r.danger(c, "force kill processes")
		}
	case "sc", "net":
		if has("stop delete") {
			r.danger(c, "stop/restart system service")
		}
	}
}

func (r *review) windowsShell(c *script.Call, args []string) {
	abbreviates := func(arg, option string) bool { return len(arg) > 1 && strings.HasPrefix(option, arg) }
	for i, arg := range args {
		switch {
		case abbreviates(arg, "-file"), abbreviates(arg, "-version"):
			return
		case abbreviates(arg, "-encodedcommand"), arg == "-ec":
			r.danger(c, "encoded PowerShell command")
			return
		case abbreviates(arg, "-command"), arg == "/c", arg == "/k":
			r.foreign(c, strings.Join(c.Args[i+1:], " "))
			return
		}
	}
	if text := strings.Join(append(script.Getopt(c.Args, "").Operands, c.Stdin.Text), " "); strings.TrimSpace(text) != "" {
		r.foreign(c, text)
	}
}

// foreign reviews code for cmd or PowerShell, as far as guessing goes.
func (r *review) foreign(c *script.Call, code string) {
	r.danger(c, "shell command via -c/-lc flag")
	r.mentions(code, c.Dir, c.Source)
	for _, inner := range script.Guess(code, script.Context{Dir: c.Dir, Remote: c.Remote}).Calls {
		inner.Source = c.Source
		r.userRules("", []*script.Call{inner})
		if inner.Name != c.Name {
			r.program(inner)
		}
	}
}
