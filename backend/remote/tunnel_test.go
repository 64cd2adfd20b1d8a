//go:build unix

package remote

import (
	"crypto/ed25519"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// sshServer forwards connections, and is "box" to the real ssh. It is also "stranger", whose key is not known.
func sshServer(t *testing.T) {
	t.Helper()
	program, err := exec.LookPath("ssh")
	if err != nil {
		t.Skip("ssh is not installed; run make test")
	}
	_, key, _ := ed25519.GenerateKey(nil)
	signer, _ := ssh.NewSignerFromKey(key)
	config := &ssh.ServerConfig{NoClientAuth: true}
	config.AddHostKey(signer)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go forward(conn, config)
		}
	}()

	// ssh finds its config through the password file and not through HOME, so a wrapper names this one.
	dir := t.TempDir()
	for name, text := range map[string]string{
		"ssh":   fmt.Sprintf("#!/bin/sh\nexec %q -F %q \"$@\"\n", program, filepath.Join(dir, "config")),
		"known": knownhosts.Line([]string{"box"}, signer.PublicKey()) + "\n",
		"config": fmt.Sprintf("HostName 127.0.0.1\nPort %d\nIdentityFile none\nIdentityAgent none\nUserKnownHostsFile %q\nHost box\nHostKeyAlias box\n",
			listener.Addr().(*net.TCPAddr).Port, filepath.Join(dir, "known")),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
}

func forward(conn net.Conn, config *ssh.ServerConfig) {
	defer conn.Close()
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for asked := range channels {
		var to struct {
			Host string
			Port uint32
			Rest []byte `ssh:"rest"`
		}
		_ = ssh.Unmarshal(asked.ExtraData(), &to)
		far, err := net.Dial("tcp", net.JoinHostPort(to.Host, strconv.Itoa(int(to.Port))))
		if err != nil {
			_ = asked.Reject(ssh.ConnectionFailed, "refused")
			continue
		}
		near, requests, _ := asked.Accept()
		go ssh.DiscardRequests(requests)
		go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
		go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
	}
}

func TestDialThroughSSH(t *testing.T) {
	server := dashboard(t)
	sshServer(t)
	echoes(t, Target{server.URL, "me@box", token})
	fails(t, Target{server.URL, "box", token + "x"}, "box refused the token")
	fails(t, Target{server.URL, "stranger", token}, "without asking anything")
	server.Close()
	fails(t, Target{server.URL, "box", token}, "Is hermes dashboard running there")
	t.Setenv("PATH", t.TempDir())
	fails(t, Target{server.URL, "box", token}, "ssh could not be started")
}
