package command

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/profile"
	"hermes/backend/redact"
)

// Secrets returns the values in some settings that must not be passed on.
type Secrets func(*config.Config) []string

// Profiles returns the commands that show, export and import profiles.
func Profiles(secrets Secrets) []Command {
	return []Command{{
		Name: "profile", Summary: "Show the profile in use, and its folder",
		Run: func(_ context.Context, c Call) (Result, error) {
			home := c.Settings.LastGood().Home
			if c.Args != "" {
				return Result{}, fmt.Errorf("/profile only shows the profile, which is %s; start Hermes with -p NAME for another", home.Profile)
			}
			return Result{Rows: []Row{{"Profile", home.Profile}, {"Folder", home.Dir}, {"All profiles", strings.Join(home.Profiles(), ", ")}}}, nil
		},
	}, {
		Name: "export", Args: "[profile] [-o file.tar.gz]", Summary: "Pack a profile for sharing, without its credentials",
		Run: func(ctx context.Context, c Call) (Result, error) {
			name, file := cutOption(c.Args, "-o")
			home := c.Settings.LastGood().Home
			home, err := home.Named(cmp.Or(name, home.Profile))
			if err != nil {
				return Result{}, err
			}
			return ExportProfile(ctx, home, fsutil.Abs(c.Session.State().Chat.Dir, file), secrets)
		},
	}, {
		Name: "import", Args: "<file.tar.gz> [--name name]", Summary: "Make a new profile of an exported one",
		Run: func(ctx context.Context, c Call) (Result, error) {
			file, name := cutOption(c.Args, "--name")
			if file == "" {
				return Result{}, c.usageError()
			}
			return ImportProfile(ctx, c.Settings.LastGood().Home, fsutil.Abs(c.Session.State().Chat.Dir, file), name)
		},
	}}
}

// cutOption splits arguments at their last part, an option. Either side may be a path with spaces.
func cutOption(args, option string) (before, value string) {
	before, value, _ = strings.Cut(strings.Replace(" "+args, " "+option+"=", " "+option+" ", 1), " "+option+" ")
	return strings.Trim(before, ` "'`), strings.Trim(value, ` "'`)
}

// ExportProfile writes a profile to a file, or to NAME.tar.gz if it is given a folder.
func ExportProfile(ctx context.Context, home config.Home, file string, secrets Secrets) (Result, error) {
	cfg, err := config.Load(home)
	if err != nil {
		return Result{}, err
	}
	var known redact.Masker
	known.Add(secrets(cfg)...)
	if fsutil.IsDir(file) {
		file = filepath.Join(file, home.Profile+".tar.gz")
	}
	notes, err := profile.Export(ctx, home, file, known.Mask)
	return lines(fmt.Sprintf("Exported the profile %s to %s.\nIt has your memory, but no keys or conversations.", home.Profile, file), notes), err
}

// ImportProfile makes a profile of a file. The name may be empty.
func ImportProfile(ctx context.Context, home config.Home, file, name string) (Result, error) {
	made, leftOut, err := profile.Import(ctx, home, file, name)
	notes := []string{
		"Its settings and skills can run commands and decide where your keys go, so read them before you use it.",
		fmt.Sprintf("hermes -p %s setup connects it to a model.", made.Profile),
	}
	if len(leftOut) > 0 {
		notes = append(notes, "Left out: "+strings.Join(leftOut, ", ")+".")
	}
	return lines(fmt.Sprintf("Imported the profile %s to %s.", made.Profile, made.Dir), notes), err
}

func lines(first string, rest []string) Result {
	return Result{Text: strings.Join(append([]string{first}, rest...), "\n")}
}
