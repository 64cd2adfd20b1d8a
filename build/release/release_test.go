//go:build unix

// Package release holds the scripts and templates of the packages.
package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestACheckoutAndItsArchiveHaveOneVersion(t *testing.T) {
	source, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	sh := func(script string) string {
		t.Helper()
		cmd := exec.Command("sh", "-ec", `commit() { git -c user.name=t -c user.email=t@example.com commit -qam t --allow-empty; }; `+script)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "SOURCE=" + source}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	// If this source is itself an archive, its script has been filled in.
	if sh(`mkdir build; cp "$SOURCE/.gitattributes" .; cp "$SOURCE/build/version.sh" build; sh build/version.sh`) != "0.0.0+unknown" {
		t.Skip("this is not a checkout")
	}
	for _, step := range []struct{ script, want string }{
		{"git init -q; git add .; commit", `0\.0\.0\+\d+\.g[0-9a-f]+`},
		{"git tag v1.2.3", `1\.2\.3`},
		{"commit; git tag v2.0.0-rc1; git tag other; commit", `1\.2\.3\+2\.g[0-9a-f]+`},
	} {
		sh(step.script)
		checkout := sh("sh build/version.sh")
		archive := sh("git archive --prefix=unpacked/ HEAD | tar -xf -; sh unpacked/build/version.sh")
		if !regexp.MustCompile("^"+step.want+"$").MatchString(checkout) || archive != checkout {
			t.Errorf("after %q the checkout is %s and its archive %s", step.script, checkout, archive)
		}
	}
	if got := sh("echo >>.gitattributes; sh build/version.sh"); !strings.HasSuffix(got, "+changed") {
		t.Error("with a change it is", got)
	}
}
