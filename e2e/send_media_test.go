//go:build unix

package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"

	"hermes/backend/fsutil"
)

func TestCredentialsAreNotSentInAnyForm(t *testing.T) {
	u := newUser(t)
	bot := u.withBot("telegram", "TELEGRAM_HOME_CHANNEL="+owner)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	u.equal(err, nil)
	private := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	env, log := u.read("~/.hermes/.env"), strings.Repeat("a line of the log\n", 250_000)
	wide, err := fsutil.Encode(env, []byte("\xff\xfe"))
	u.equal(err, nil)
	for name, text := range map[string]string{
		"id_rsa": private, "deploy": private, "begins.log": env + log, "ends.log": log + env, "wide.txt": string(wide), "latin.txt": "# caf\xe9\n" + env,
	} {
		u.write(name, text)
		u.has(u.run(1, "send", "-t", "telegram", "MEDIA:"+u.path(name)).stderr, name, "credentials")
	}
	u.run(0, "backup", "-o", u.path("backup.zip"))
	u.has(u.run(1, "send", "-t", "telegram", "MEDIA:"+u.path("backup.zip")).stderr, "credentials")
	u.equal(len(bot.Messages(owner)), 0)

	u.write("public.pem", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PUBLIC KEY", Bytes: x509.MarshalPKCS1PublicKey(&key.PublicKey)})))
	u.write("clean.log", log)
	u.run(0, "profile", "export", "default", "-o", u.path("profile.tar.gz"))
	for i, name := range []string{"public.pem", "clean.log", "profile.tar.gz"} {
		u.run(0, "send", "-t", "telegram", "MEDIA:"+u.path(name))
		u.equal(string(bot.Messages(owner)[i].File.Data) == u.read(name), true)
	}
}

func TestSendFindsAFileFromItsOwnFolder(t *testing.T) {
	u := newUser(t)
	bot := u.withBot("telegram", "TELEGRAM_HOME_CHANNEL="+owner)
	u.write("a b.txt", "spaced")
	for _, text := range []string{"MEDIA:./notes.txt", "MEDIA:notes.txt", "MEDIA:" + u.path("a b.txt") + " is the same as notes.txt"} {
		u.run(0, "send", "-t", "telegram", text)
	}
	u.has(u.run(1, "send", "-t", "telegram", "MEDIA:./gone.png").stderr, "cannot attach gone.png")
	u.has(u.run(1, "send", "-t", "telegram", "MEDIA:../.hermes/.env").stderr, "credentials")
	var got []string
	for _, m := range bot.Messages(owner) {
		if m.File != nil {
			m.Text += m.File.Name
		}
		got = append(got, m.Text)
	}
	u.equal(strings.Join(got, "|"), "notes.txt|notes.txt|is the same as notes.txt|a b.txt")
}
