package machine

import (
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// Workspace is where work starts in a Container.
const Workspace = "/workspace"

// Container is started for each connection. The link is its main process, so
// it stops and is removed when Hermes goes, even by a crash.
type Container struct {
	// Program is docker, podman, or the path of one like them.
	Program, Image string
	// Volumes are as for docker run -v.
	Volumes []string
	// CPUs and MemoryMB of zero set no limit.
	CPUs     float64
	MemoryMB int
}

func (c Container) String() string { return "a container of " + c.Image }

// Mounts reports whether one of the Volumes is at a folder of the container. An engine refuses two there.
func (c Container) Mounts(folder string) bool {
	return slices.ContainsFunc(c.Volumes, func(volume string) bool {
		parts := strings.Split(volume, ":")
		if len(parts) > 1 {
			parts = parts[1:] // the first is on this machine
		}
		return slices.ContainsFunc(parts, func(part string) bool { return path.Clean(part) == folder })
	})
}

func (c Container) route() (route, error) {
	if c.Image == "" || strings.HasPrefix(c.Image, "-") {
		return route{}, fmt.Errorf("%q is not the name of an image", c.Image)
	}
	name := "hermes-" + strings.ToLower(rand.Text()[:12])
	run := []string{
		c.Program, "run", "--rm", "--interactive", "--init", "--name=" + name, "--workdir=" + Workspace,
		"--security-opt=no-new-privileges", "--log-driver=none", "--entrypoint=sh",
	}
	if c.CPUs > 0 {
		run = append(run, fmt.Sprintf("--cpus=%g", c.CPUs))
	}
	if c.MemoryMB > 0 {
		run = append(run, fmt.Sprintf("--memory=%dm", c.MemoryMB))
	}
	for _, volume := range c.Volumes {
		run = append(run, "--volume="+volume)
	}
	if !c.Mounts(Workspace) { // Podman makes no working folder. A volume with no name goes with the container.
		run = append(run, "--volume="+Workspace)
	}
	return route{
		link: append(run, c.Image),
		task: func(file string, tty bool) []string {
			return []string{"exec", "--interactive", fmt.Sprint("--tty=", tty), name, "sh", file}
		},
		patience: 15 * time.Minute, // the image may have to be fetched
		advice:   fmt.Sprintf("`%s run --rm %s true` must work for you, and the image must have sh.", c.Program, c.Image),
	}, nil
}
