package botserver

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	_ "embed"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

//go:embed smtpd.py
var smtpd string

const (
	dovecot = "/usr/sbin/dovecot"
	python  = "/usr/bin/python3" // Debian's, which has aiosmtpd
)

// MailMissing says why Start("email") would not work on this machine, or returns nil.
var MailMissing = sync.OnceValue(func() error {
	if version, _ := exec.Command(dovecot, "--version").Output(); !strings.HasPrefix(string(version), "2.3.") {
		return fmt.Errorf("it needs Dovecot 2.3, and %s is %q", dovecot, version)
	}
	if err := exec.Command(python, "-c", "import aiosmtpd").Run(); err != nil {
		return fmt.Errorf("it needs python3-aiosmtpd: %w", err)
	}
	return nil
})

const dovecotConfig = `
base_dir = DIR/run
state_dir = DIR/state
log_path = DIR/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <DIR/tls.pem
ssl_key = <DIR/tls.pem
default_login_user = USER
default_internal_user = USER
default_internal_group = GROUP
first_valid_uid = 1
auth_failure_delay = 0
mail_location = maildir:DIR/mail
mail_fsync = never
maildir_copy_with_hardlinks = no
passdb {
  driver = static
  args = password=PASSWORD
}
userdb {
  driver = static
  args = uid=USER gid=GROUP home=DIR/mail
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = 0
  }
  inet_listener imaps {
    port = 0
  }
  unix_listener DIR/imap {
    mode = 0666
  }
}
`

// mailHost runs Dovecot and aiosmtpd, each from its first use. They listen on
// Unix sockets, behind loopback ports that go down with the Server.
type mailHost struct {
	*Server
	dir string
	// imaps, imap and smtp are ports. The first has TLS from the start, and the others STARTTLS.
	imaps, imap, smtp string
	tasks             sync.WaitGroup
	// ends has what stop closes, under the Server's lock.
	ends []io.Closer
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (h *mailHost) start() {
	h.dir = must(os.MkdirTemp("", "mail")) // a test's own folder can be too long for a socket
	check(os.Chmod(h.dir, 0o755))
	for _, folder := range []string{"mail", "mail/new", "mail/cur", "mail/tmp"} {
		check(os.Mkdir(filepath.Join(h.dir, folder), 0o777))
		check(os.Chmod(filepath.Join(h.dir, folder), 0o777))
	}
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{DNSNames: []string{"mx.test"}, NotAfter: time.Now().Add(24 * time.Hour)}
	pair := append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})...)
	check(os.WriteFile(filepath.Join(h.dir, "tls.pem"), pair, 0o600))

	owner := must(user.Current())
	if owner.Uid == "0" { // Dovecot reads no mail as root
		owner = must(user.Lookup("nobody"))
	}
	config := strings.NewReplacer("DIR", h.dir, "USER", owner.Username, "GROUP", must(user.LookupGroupId(owner.Gid)).Name, "PASSWORD", mailPassword).Replace(dovecotConfig)
	check(os.WriteFile(filepath.Join(h.dir, "dovecot.conf"), []byte(config), 0o644))

	// Asked to stop, Dovecot takes seconds. Its other processes end with the first.
	imap := sync.OnceFunc(func() {
		h.run("sh", "-c", `"$0" -F -c "$1" & read -r _; kill -9 $!; wait`, dovecot, filepath.Join(h.dir, "dovecot.conf"))
	})
	smtp := sync.OnceFunc(func() { h.run(python, "-c", smtpd, h.dir, strings.TrimPrefix(h.URL, "http://"), mailPassword) })
	listen := func() net.Listener { return must(net.Listen("tcp", "127.0.0.1:0")) }
	h.imaps = h.forward(tls.NewListener(listen(), &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(pair, pair))}}), "imap", imap)
	h.imap, h.smtp = h.forward(listen(), "imap", imap), h.forward(listen(), "smtp", smtp)
}

// run starts a program that ends with its input, and so with this process.
func (h *mailHost) run(name string, args ...string) {
	cmd := exec.Command(name, args...)
	input := must(cmd.StdinPipe())
	check(cmd.Start())
	h.tasks.Go(func() { _ = cmd.Wait() })
	h.change(func() {
		if h.ends == nil { // it has stopped meanwhile
			input.Close()
		} else {
			h.ends = append(h.ends, input)
		}
	})
}

func (h *mailHost) forward(l net.Listener, socket string, start func()) (port string) {
	h.change(func() { h.ends = append(h.ends, l) })
	h.tasks.Go(func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			h.tasks.Go(func() { h.relay(near, filepath.Join(h.dir, socket), start) })
		}
	})
	_, port, _ = net.SplitHostPort(l.Addr().String())
	return port
}

func (h *mailHost) relay(near net.Conn, socket string, start func()) {
	defer near.Close()
	ctx, cancel := h.connection(context.Background())
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		start()
		far, err := net.Dial("unix", socket)
		if err != nil {
			continue
		}
		for _, way := range [][2]net.Conn{{near, far}, {far, near}} {
			go func() {
				_, _ = io.Copy(way[0], way[1])
				cancel()
			}()
		}
		<-ctx.Done()
		far.Close()
		return
	}
}

func (h *mailHost) stop() {
	h.change(func() {
		for _, end := range h.ends {
			end.Close()
		}
		h.ends = nil
	})
	h.tasks.Wait()
	_ = os.RemoveAll(h.dir)
}
