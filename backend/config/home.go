package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hermes/backend/fsutil"
)

// DefaultProfile is the profile whose home is the root itself.
const DefaultProfile = "default"

// Home is the folder of one profile.
type Home struct {
	// Root holds every profile; Dir is the chosen one's own folder.
	Root, Dir string
	Profile   string
}

// Path returns the path of something inside the home.
func (h Home) Path(elem ...string) string {
	return filepath.Join(append([]string{h.Dir}, elem...)...)
}

// ConfigFile is the path of config.yaml.
func (h Home) ConfigFile() string { return h.Path("config.yaml") }

// EnvFile is the path of .env.
func (h Home) EnvFile() string { return h.Path(".env") }

// FindHome picks the home: the given profile, else one that HERMES_HOME names,
// else the one in the root's active_profile file, else the root.
func FindHome(profile string) (Home, error) {
	root, err := rootDir()
	if err != nil {
		return Home{}, err
	}
	if parent := filepath.Dir(root); filepath.Base(parent) == "profiles" {
		if profile == "" {
			return Home{Root: filepath.Dir(parent), Dir: root, Profile: filepath.Base(root)}, nil
		}
		root = filepath.Dir(parent)
	}
	source := ""
	if profile == "" {
		file := filepath.Join(root, "active_profile")
		if profile, err = fsutil.ReadText(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Home{}, err
		}
		source = ", named in " + file + ","
	}
	profile = strings.ToLower(strings.TrimSpace(profile))
	if profile == "" || profile == DefaultProfile {
		return Home{Root: root, Dir: root, Profile: DefaultProfile}, nil
	}
	if !isProfileName(profile) {
		return Home{}, fmt.Errorf("the profile name %q%s may hold only letters, digits, - and _", profile, source)
	}
	dir := filepath.Join(root, "profiles", profile)
	if !fsutil.IsDir(dir) {
		return Home{}, fmt.Errorf("the profile %q%s does not exist; `hermes profile create %[1]s` makes it, in %[3]s", profile, source, dir)
	}
	return Home{Root: root, Dir: dir, Profile: profile}, nil
}

func rootDir() (string, error) {
	if dir := strings.TrimSpace(os.Getenv("HERMES_HOME")); dir != "" {
		return filepath.Abs(fsutil.Abs("", dir))
	}
	if local := os.Getenv("LOCALAPPDATA"); runtime.GOOS == "windows" && local != "" {
		return filepath.Join(local, "hermes"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find your home folder, so set HERMES_HOME: %w", err)
	}
	return filepath.Join(home, ".hermes"), nil
}
