//go:build !windows

package autostart

import (
	"encoding/xml"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hermes/backend/fsutil"
)

// Set adds or removes the entry. One that has the right command stays as it
// is, since the desktop's own settings may have disabled or delayed it.
func (e Entry) Set(on bool) error {
	place, write := e.desktopPath, e.desktopFile
	if runtime.GOOS == "darwin" {
		place, write = e.agentPath, e.agentFile
	}
	path, err := place()
	if err != nil {
		return err
	}
	old, err := os.ReadFile(path)
	text, command := write()
	switch {
	case !on && errors.Is(err, fs.ErrNotExist), on && strings.Contains(string(old), command):
		return nil
	case !on:
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return fsutil.WriteAtomic(path, []byte(text), 0o644)
}

func (e Entry) desktopPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "autostart", e.name+".desktop"), err
}

// desktopFile escapes twice, as the Desktop Entry Specification asks: for the command line, and then for the file.
func (e Entry) desktopFile() (text, command string) {
	inQuotes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$", `\$`, "%", "%%")
	inFile := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	words := make([]string, len(e.command))
	for i, word := range e.command {
		words[i] = `"` + inFile.Replace(inQuotes.Replace(word)) + `"`
	}
	command = "Exec=" + strings.Join(words, " ")
	return "[Desktop Entry]\nType=Application\nName=Hermes\nComment=Starts Hermes in the tray\n" + command + "\n", command
}

func (e Entry) agentPath() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", e.name+".plist"), err
}

func (e Entry) agentFile() (text, command string) {
	arguments, _ := xml.Marshal(struct { // strings always encode
		XMLName xml.Name `xml:"array"`
		Words   []string `xml:"string"`
	}{Words: e.command})
	// Without the last two, launchd would throttle the window, and end other profiles' windows that it opened.
	return xml.Header + `<plist version="1.0"><dict>
<key>Label</key><string>` + e.name + `</string>
<key>ProgramArguments</key>` + string(arguments) + `
<key>RunAtLoad</key><true/>
<key>ProcessType</key><string>Interactive</string>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
`, string(arguments)
}
