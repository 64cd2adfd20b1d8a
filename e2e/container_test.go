//go:build long && linux

package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// contained is a user whose commands run in a real container. The profile's name is new, and so are its volumes.
type contained struct {
	*user
	program, profile string
}

// HERMES_TEST_CONTAINER, as in "podman python:3", names the engine and an image that has bash.
func newContained(t *testing.T, settings string) *contained {
	program, image, ok := strings.Cut(os.Getenv("HERMES_TEST_CONTAINER"), " ")
	if !ok {
		t.Skip("HERMES_TEST_CONTAINER names no engine")
	}
	c := &contained{newUser(t), program, "test" + strings.ToLower(rand.Text()[:10])}
	c.configure(fmt.Sprintf("terminal: {backend: docker, docker_binary: %q, docker_image: %q, %s}\n", program, image, settings))
	c.write("~/.hermes/profiles/"+c.profile+"/config.yaml", c.read("~/.hermes/config.yaml"))
	// The engine keeps its images and settings under the real home.
	c.env = append(c.env, "HERMES_HOME="+c.path("~/.hermes/profiles/"+c.profile))
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name == "HOME" || name == "XDG_RUNTIME_DIR" || name == "DOCKER_HOST" || name == "CONTAINERS_CONF" {
			c.env = append(c.env, entry)
		}
	}
	t.Cleanup(func() {
		for _, volume := range c.volumes() {
			c.engine("volume", "rm", "--force", volume)
		}
	})
	return c
}

func (c *contained) engine(words ...string) []string {
	c.Helper()
	out, err := exec.Command(c.program, words...).Output()
	if err != nil {
		c.Fatal(words, err)
	}
	return strings.Fields(string(out))
}

func (c *contained) volumes() []string {
	return c.engine("volume", "ls", "--quiet", "--filter=name="+c.profile)
}

// command runs one in a new chat, and returns what the model got for it.
func (c *contained) command(text string) string {
	c.Helper()
	c.model.Script(shell(text), say("done"))
	c.run(0, "-z", "go")
	return c.lastRequest().Last().Text
}

func TestAContainersWorkspaceAndHomeLast(t *testing.T) {
	c := newContained(t, "container_memory: 300")
	c.has(c.command(`echo work >a; echo home >~/b; echo other >/tmp/c; pwd; cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>&-`), "/workspace", "314572800")
	c.has(c.command("cat a ~/b /tmp/c"), `work\nhome\n`, "No such file")
	c.equal(len(c.volumes()), 2)
	c.equal(c.exists("a"), false)
}

func TestAContainerWithoutVolumesKeepsNothing(t *testing.T) {
	c := newContained(t, "container_persistent: false")
	c.has(c.command("echo work >a; cat $PWD/a; pwd"), `work\n/workspace`)
	c.has(c.command("cat a"), "No such file")
	c.equal(len(c.volumes()), 0)
}

func TestAContainerIsRemovedHoweverHermesEnds(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: killed} {
		t.Run(signal.String(), func(t *testing.T) {
			c := newContained(t, "docker_mount_cwd_to_workspace: true")
			mine := func() []string {
				return c.engine("ps", "--all", "--quiet", "--filter=volume=hermes-"+c.profile+"-home")
			}
			p := c.startBlocked("pid", shell(sleeper))
			c.equal(len(mine()), 1)
			p.signal(signal).exits(code)
			c.until("the container is gone", func() bool { return len(mine()) == 0 })
		})
	}
}
