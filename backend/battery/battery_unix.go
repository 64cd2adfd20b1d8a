//go:build !windows

package battery

import (
	"context"
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"hermes/backend/child"
)

// Read asks the system.
func Read(ctx context.Context) Status {
	if runtime.GOOS != "darwin" {
		return fromSysfs(os.DirFS("/sys/class/power_supply"))
	}
	out, _ := child.Command(ctx, "pmset", "-g", "batt").Output()
	return fromPmset(string(out))
}

// fromSysfs passes over the batteries of mice and the like.
func fromSysfs(supplies fs.FS) Status {
	entries, _ := fs.ReadDir(supplies, ".")
	for _, e := range entries {
		read := func(name string) string {
			data, _ := fs.ReadFile(supplies, e.Name()+"/"+name)
			return strings.TrimSpace(string(data))
		}
		if percent, err := strconv.Atoi(read("capacity")); err == nil && read("type") == "Battery" && read("scope") != "Device" {
			return Status{true, percent}
		}
	}
	return Status{}
}

func fromPmset(out string) Status {
	match := regexp.MustCompile(`InternalBattery.*?(\d+)%`).FindStringSubmatch(out)
	if match == nil {
		return Status{}
	}
	percent, err := strconv.Atoi(match[1])
	return Status{err == nil, percent}
}
