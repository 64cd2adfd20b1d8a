// Package farside gives tests another machine to work on: a real sshd on loopback, or a stand-in for Docker.
package farside

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

const sshd = "/usr/sbin/sshd"

// SSH is a server with keys, a config and known hosts of its own.
type SSH struct {
	// Config is an ssh config that has the Host "box". Home is the user's folder there.
	Config, KnownHosts, Home string
	// Key is the private key that the config names.
	Key string

	mu    sync.Mutex
	conns []*net.TCPConn
}

// StartSSH runs sshd for each connection as inetd would, so that the port is ours from the start.
func StartSSH(t testing.TB) *SSH {
	t.Helper()
	onLinux(t)
	if os.Getuid() == 0 {
		must(t, os.MkdirAll("/run/sshd", 0o755)) // which the service would have made
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	dir := t.TempDir()
	s := &SSH{Config: dir + "/config", KnownHosts: dir + "/known_hosts", Home: t.TempDir(), Key: dir + "/user"}
	s.configure(t, dir, listener.Addr().(*net.TCPAddr).Port)

	var servers sync.WaitGroup
	servers.Go(func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			s.mu.Lock()
			s.conns = append(s.conns, conn)
			s.mu.Unlock()
			servers.Go(func() { serve(conn, dir) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		s.Cut()
		servers.Wait()
	})
	return s
}

func serve(conn *net.TCPConn, dir string) {
	defer conn.Close()
	if socket, err := conn.File(); err == nil {
		defer socket.Close()
		cmd := exec.Command(sshd, "-i", "-f", dir+"/sshd_config", "-E", dir+"/log")
		cmd.Stdin, cmd.Stdout = socket, socket
		_ = cmd.Run() // the client tells what went wrong
	}
}

func (s *SSH) configure(t testing.TB, dir string, port int) {
	for _, name := range []string{"host", "user"} {
		must(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(dir, name)).Run())
	}
	hostKey, err := os.ReadFile(dir + "/host.pub")
	must(t, err)
	me, err := user.Current()
	must(t, err)
	for file, text := range map[string]string{
		s.KnownHosts:        fmt.Sprintf("[127.0.0.1]:%d %s", port, hostKey),
		s.Home + "/.bashrc": "echo Welcome to the box\n",
		dir + "/sshd_config": fmt.Sprintf("HostKey %q\nAuthorizedKeysFile %q\nSetEnv %q\n", dir+"/host", dir+"/user.pub", "HOME="+s.Home) +
			"StrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\nKexAlgorithms curve25519-sha256\n",
		s.Config: fmt.Sprintf("Host box\nHostName 127.0.0.1\nPort %d\nUser %s\nIdentityFile %q\nUserKnownHostsFile %q\n", port, me.Username, s.Key, s.KnownHosts) +
			"IdentitiesOnly yes\nGlobalKnownHostsFile /dev/null\nRequestTTY force\nRemoteCommand tmux attach\n",
	} {
		must(t, os.WriteFile(file, []byte(text), 0o600))
	}
}

// Logins returns how many connections there have been.
func (s *SSH) Logins() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.conns)
}

// Cut ends the connections, as a failing network would.
func (s *SSH) Cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.conns {
		_ = conn.CloseWrite() // it may have ended before
		_ = conn.CloseRead()
	}
}

// Docker is a program that answers to docker run and docker exec, with no engine and no isolation.
type Docker struct {
	// Log gets the arguments of run, one to a line.
	Program, Log, Workspace, Home string
}

// standIn is like the real client in that its commands get none of its environment, and do not end with it.
// Like Podman, it makes no working folder.
const standIn = `#!/bin/sh
cd %q || exit
inside() { exec setsid --fork --wait env -i PATH=/usr/bin:/bin HOME=%q "$@"; }
case $1 in
run)
	printf '%%s\n' "$@" >%[3]q
	for image; do :; done
	[ "$image" != missing ] || { echo "Unable to find image '$image'" >&2; exit 125; }
	[ "$(grep -cE '^--volume=(.*:)?/workspace/?(:[a-zA-Z,]*)?$' %[3]q)" = 1 ] || { echo "/workspace needs one volume" >&2; exit 125; }
	inside sh ;;
exec)
	[ "$2" = --interactive ] && grep -qx -e "--name=$4" %[3]q || { echo "No such container: $4" >&2; exit 1; }
	[ "$3" = --tty=false ] || [ -t 0 ] || { echo "the input device is not a TTY" >&2; exit 1; }
	shift 4
	inside "$@" ;;
esac
exit 125
`

// NewDocker writes the stand-in.
func NewDocker(t testing.TB) Docker {
	t.Helper()
	onLinux(t)
	dir := t.TempDir()
	d := Docker{Program: dir + "/engine", Log: dir + "/log", Workspace: t.TempDir(), Home: t.TempDir()}
	// Another process writes it, since a program cannot start while a fork of this one has it open.
	must(t, exec.Command("sh", "-c", `printf %s "$1" >"$0" && chmod +x "$0"`, d.Program, fmt.Sprintf(standIn, d.Workspace, d.Home, d.Log)).Run())
	return d
}

func onLinux(t testing.TB) {
	if runtime.GOOS != "linux" {
		t.Skip("the other machine is played by Linux's own programs")
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
