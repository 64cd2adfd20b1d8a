package post

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"hermes/backend/fsutil"
	"hermes/backend/redact"
)

const secret, password = "made-up-key-0001", "пароль-made-up"

func mask() func(string) string {
	m := new(redact.Masker)
	m.Add(secret, password)
	return m.Mask
}

// The helpers write to memory, which does not fail.

func zipped(name, text string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	f, _ := w.Create(name)
	_, _ = io.WriteString(f, text+strings.Repeat("\x00", 200*min(1, len(text)))) // so that it is worth compressing
	w.Close()
	return b.String()
}

func tarred(name, text string) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))})
	_, _ = io.WriteString(w, text)
	w.Close()
	return b.String()
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	w.Close()
	return b.String()
}

func wide(mark, text string) string {
	data, _ := fsutil.Encode(text, []byte(mark))
	return string(data)
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestWhatIsInAFileDecides(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	privateDER, _ := x509.MarshalPKCS8PrivateKey(private)
	publicDER, _ := x509.MarshalPKIXPublicKey(public)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: privateDER}))
	publicKey := string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: publicDER}))
	body, filler := strings.Split(key, "\n")[1], strings.Repeat("a line of the log\n", 40_000)
	bzipped, _ := hex.DecodeString("425a68393141592653595d1f4850000006198000026000260a422020003100d34d0400c472156e8158ba4f8bb9229c28482e8fa42800")
	deep := "fine"
	for range mostNested + 1 {
		deep = gzipped(deep)
	}
	for want, files := range map[error]map[string]string{
		errCredentials: {
			"key": key, "key.der": string(privateDER), "key in JSON": fmt.Sprintf(`{"private_key": %q}`, key), "both.pem": publicKey + key,
			"key in a log": strings.ReplaceAll(key, "\n", "\n12:00 web | "), "wide key": wide("\xff\xfe", key), "unknown.pem": "anything",
			"PGP":   "-----BEGIN PGP PRIVATE KEY BLOCK-----\r\nComment: mine\r\n\r\n" + body,
			"PuTTY": "Private-Lines: 1\r\n" + body, "age": "AGE-SECRET-KEY-1" + strings.Repeat("Q", 58),
			"Latin-1": "caf\xe9 " + secret, "late in UTF-16": wide("\xfe\xff", filler+password), "UTF-16 added": "log\n" + wide("\xff\xfe", secret)[2:],
			"across two pieces": filler[:pieceSize-5] + secret + filler, "unknown token": "\x00\x01 ghp_" + strings.Repeat("x1", 18),
			"zip": zipped("notes.txt", secret), "zip by name": zipped("profiles/work/.env", "A=b"), "tar by name": tarred("app/id_rsa", "x"),
			"tar.gz": gzipped(tarred("a.log", filler+secret)), "zip in zip": zipped("a", zipped("b", key)), "bzip2": string(bzipped),
			"gzip cut short": gzipped(secret + string(noise(100_000)))[:50_000],
		},
		errUnsearched: {"deep": deep},
		nil: {
			"public.pem": publicKey, "public.der": string(publicDER), "key.pub": "ssh-ed25519 " + body + " me@home", "talk.key": zipped("slides", "x"),
			"guide.md": "It starts with -----BEGIN OPENSSH PRIVATE KEY-----\nAuthentication then works.",
			"digest":   "expected -----BEGIN PRIVATE KEY----- header\n" + strings.Repeat("9f86d081", 8),
			"code.go":  `const begin, end = "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----"`, "log": filler, "wide": wide("\xff\xfe", filler),
			"picture": "\x89PNG\r\n\x1a\n" + string(noise(2<<20)), "template": zipped("app/.env.sample", "KEY="), "blank": zipped(".env", ""),
			"project": gzipped(tarred("app/hosts.yml", "web: {}")), "damaged": zipped("a", filler)[:100],
		},
	} {
		for name, text := range files {
			if err := checkContent(name, []byte(text), mask()); !errors.Is(err, want) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestUnpackingHasAnEnd(t *testing.T) {
	s := search{mask: mask(), left: pieceSize, piece: make([]byte, pieceSize)}
	if s.file("", strings.NewReader(gzipped(strings.Repeat("x", 4*pieceSize))), 0); !errors.Is(s.refusal, errUnsearched) {
		t.Error(s.refusal)
	}
}

func BenchmarkSearchingALargeFile(b *testing.B) {
	data := noise(50 << 20)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if err := checkContent("film.mp4", data, mask()); err != nil {
			b.Fatal(err)
		}
	}
}
