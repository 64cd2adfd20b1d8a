package browser

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hermes/backend/browser/files"
	"hermes/backend/fsutil"
	"hermes/backend/netguard"
)

// Address is a web address or a local file.
type Address struct {
	// URL is empty for a file until a tab has been sent to it.
	URL  string
	Path string
	// suffix is a file's query and fragment.
	suffix string
}

// String gives the address as a person knows it.
func (a Address) String() string { return cmp.Or(a.Path+a.suffix, a.URL) }

// Kind says how the address is shown.
func (a Address) Kind() files.Kind {
	if a.Path == "" {
		return files.Page
	}
	return files.KindOf(a.Path)
}

// addressOf turns a page's URL back into a path, if it is that of a shared page.
func (b *Browser) addressOf(link string) Address {
	if link == blank {
		return Address{}
	}
	a := Address{URL: link}
	if path, ok := b.files.Path(link); ok && files.KindOf(path).InBrowser() {
		a.Path, a.suffix = path, suffixOf(link)
	}
	return a
}

func suffixOf(link string) string {
	if i := strings.IndexAny(link, "?#"); i >= 0 {
		return link[i:]
	}
	return ""
}

var (
	// A scheme's colon is not followed by a port, and a drive letter is no scheme.
	hasScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+-]+:(\D|$)`)
	onlyPort  = regexp.MustCompile(`^:\d+(/|$)`)
	hostLike  = regexp.MustCompile(`^(?i)(localhost|\[[0-9a-f:.]+\]|[\pL\d_-]+(\.[\pL\d_-]+)+|[\w-]+:\d+)(:\d+)?([/?#]|$)`)
)

// Locate reads an address as people and models write it: a URL, a bare host, or
// the path of a file, which may be relative to dir.
func Locate(dir, text string) (Address, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return Address{}, errors.New("the address is empty")
	case strings.EqualFold(text, blank):
		return Address{URL: blank}, nil
	case hasScheme.MatchString(text):
		return locateURL(text)
	}
	// A file's own name may hold a # or a ?, so the longest that exists wins.
	for end := len(text); end > 0; end = strings.LastIndexAny(text[:end], "?#") {
		if path := fsutil.Abs(dir, text[:end]); exists(path) {
			return locateFile(path, text[end:])
		}
	}
	if onlyPort.MatchString(text) {
		text = "localhost" + text
	}
	// As a host, report.pdf or main.go would send the name of a missing file to the network.
	if !hostLike.MatchString(text) || namesFile(strings.TrimSuffix(text, suffixOf(text))) {
		return Address{}, fmt.Errorf("there is no file %s, and it is not a web address", fsutil.Abs(dir, text))
	}
	u, err := url.Parse("https://" + text)
	if err != nil {
		return Address{}, err
	}
	host := strings.ToLower(u.Hostname())
	_, isIP := netguard.ParseIP(host)
	// Such servers seldom have a certificate.
	if u.Port() != "443" && (isIP || u.Port() != "" || netguard.PrivateName(host) || strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".test")) {
		return Address{URL: "http://" + text}, nil
	}
	return Address{URL: "https://" + text}, nil
}

// namesFile knows the common endings of files, apart from those that sites have too, such as .rs and .sh.
func namesFile(text string) bool {
	endings := strings.Fields(".c .cpp .css .csv .go .h .java .js .json .jsx .log .php .py .rb .sql .toml .ts .tsx .txt .xml .yaml .yml")
	return !strings.ContainsAny(text, "/:") && (files.KindOf(text) != files.Code || slices.Contains(endings, strings.ToLower(filepath.Ext(text))))
}

func locateURL(text string) (Address, error) {
	scheme, rest, _ := strings.Cut(text, ":")
	switch scheme = strings.ToLower(scheme); scheme {
	case "http", "https":
		if strings.Trim(rest, "/") == "" || !strings.HasPrefix(rest, "//") {
			return Address{}, fmt.Errorf("%s names no host", text)
		}
		return Address{URL: scheme + ":" + rest}, nil
	case "file":
		u, err := url.Parse(text)
		if err != nil {
			return Address{}, err
		}
		if u.Host != "" && u.Host != "localhost" {
			return Address{}, fmt.Errorf("%s names another machine; a local file's address starts with file:///", text)
		}
		return locateFile(fsutil.FromURL(u), suffixOf(text))
	}
	return Address{}, fmt.Errorf("%s: addresses cannot be opened; give a web address or a file", scheme)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func locateFile(path, suffix string) (Address, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Address{}, fmt.Errorf("there is no file %s", path)
	case info.IsDir():
		return Address{}, fmt.Errorf("%s is a folder; name a file in it", path)
	case !info.Mode().IsRegular():
		return Address{}, fmt.Errorf("%s is not an ordinary file", path)
	}
	return Address{Path: fsutil.Resolve(path), suffix: suffix}, nil
}
