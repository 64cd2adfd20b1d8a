package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"hermes/backend/fsutil"
)

// ErrNotFound says how to get a browser.
var ErrNotFound = errors.New("no browser was found: install Chrome, Chromium, Edge or Brave, or set browser.executable in config.yaml")

// Find returns the configured browser or, if that is empty, the first that
// is installed. A snap comes last, since it is kept from many folders.
func Find(configured string) (string, error) {
	if configured != "" {
		if filepath.Base(configured) != configured {
			configured = fsutil.Abs("", configured)
		}
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", fmt.Errorf("browser.executable is %s, which is not a program", configured)
		}
		return path, nil
	}
	var snap string
	for _, name := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(name); err == nil && !isSnap(path) {
			return path, nil
		} else if err == nil && snap == "" {
			snap = path
		}
	}
	if snap != "" {
		return snap, nil
	}
	return "", ErrNotFound
}

func candidates(system string, env func(string) string) (names []string) {
	switch system {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			path := "/Applications/" + app + ".app/Contents/MacOS/" + app
			names = append(names, path, env("HOME")+path)
		}
	case "windows":
		for _, path := range []string{
			`\Google\Chrome\Application\chrome.exe`, `\Chromium\Application\chrome.exe`,
			`\Microsoft\Edge\Application\msedge.exe`, `\BraveSoftware\Brave-Browser\Application\brave.exe`,
		} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if dir := env(root); dir != "" {
					names = append(names, dir+path)
				}
			}
		}
	default:
		names = []string{
			"google-chrome", "google-chrome-stable", "chromium", "chromium-browser",
			"microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave",
		}
	}
	return names
}
