package post

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var errCredentials = errors.New("it holds credentials, which are never sent")

func among(list string) func(string) bool {
	return func(name string) bool { return slices.Contains(strings.Fields(list), name) }
}

// alwaysCredentials has the names that mean nothing else, and so count inside an archive too.
func alwaysCredentials(file string) bool {
	name := path.Base(strings.ToLower(filepath.ToSlash(file)))
	return among(".env .netrc .pypirc .pgpass .git-credentials id_rsa id_dsa id_ecdsa id_ed25519")(name) ||
		among(".p12 .pfx .kdbx")(path.Ext(name)) ||
		strings.HasPrefix(name, ".env.") && !among(".example .sample .template .dist")(path.Ext(name))
}

func namedLikeCredentials(file string) bool {
	names := strings.Split(strings.ToLower(filepath.ToSlash(file)), "/")
	return alwaysCredentials(file) ||
		slices.ContainsFunc(names, among(".ssh .aws .gnupg .kube .docker .azure gcloud .password-store keychains")) ||
		among(".envrc .npmrc auth.json credentials credentials.json hosts.yml shadow gateway-config.yaml")(names[len(names)-1])
}

// keyForms want some of the key after its heading, since programs and manuals have the heading alone.
// Each starts with plain text, which makes it quick to look for.
var keyForms = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}(?s:.{0,300}?)[G-Zg-z][A-Za-z0-9+/]{39}`), // which no digest in hex is
		regexp.MustCompile(`Private-Lines: \d+\s+[A-Za-z0-9+/]{12}`),                                                // PuTTY
		regexp.MustCompile(`AGE-SECRET-KEY-1[A-Z0-9]{58}`),
	}
})

func holdsPrivateKey(text string) bool {
	return slices.ContainsFunc(keyForms(), func(form *regexp.Regexp) bool { return form.MatchString(text) })
}

// isBinaryKey knows a private key in DER, which has no heading.
func isBinaryKey(data []byte) bool {
	_, pkcs8 := x509.ParsePKCS8PrivateKey(data)
	_, pkcs1 := x509.ParsePKCS1PrivateKey(data)
	_, ec := x509.ParseECPrivateKey(data)
	return pkcs8 == nil || pkcs1 == nil || ec == nil
}

// isPublic reports whether a .pem file begins with something that is meant to be handed out.
func isPublic(data []byte) bool {
	block, _ := pem.Decode(data)
	return block != nil && (strings.Contains(block.Type, "PUBLIC KEY") || strings.Contains(block.Type, "CERTIFICATE"))
}
