package machine

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
)

// listScript asks git what is ignored, where git knows. A folder that is ignored itself was asked for by name.
const listScript = `cd "$1" || exit
hidden=$2
list() {
	git -c core.fsmonitor=false check-ignore -q .
	if [ $? -ne 1 ]; then
		find . -name "$hidden" -prune -o -type f -print | while IFS= read -r name; do printf '%s\n' "$1${name#./}"; done
		return
	fi
	git -c core.fsmonitor=false ls-files -z --cached --others --exclude-standard | tr '\0' '\n' | while IFS= read -r name; do
		if [ -L "$name" ]; then :
		elif [ -f "$name" ]; then printf '%s\n' "$1$name"
		elif [ -e "$name/.git" ]; then (cd "./$name" && list "$1${name%/}/" </dev/null)
		fi
	done
}
list "" 2>/dev/null`

// List returns the regular files below root that git does not ignore, by their paths from there.
// Hidden ones may be left out unless they are wanted.
func (d Disk) List(root string, hidden bool) ([]string, error) {
	pruned := ".?*"
	if hidden {
		pruned = ".git"
	}
	out, err := d.machine.output(d.ctx, maxFile, nil, listScript, root, pruned)
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' }), err
}

var errEnough = errors.New("no more files are wanted")

// Fetch passes on, in order, each text file among paths that holds one of the words in either case.
func (d Disk) Fetch(paths, words []string, yield func(path string, text io.Reader) bool) error {
	if len(paths) == 0 {
		return nil
	}
	var args []string
	for _, word := range words {
		args = append(args, "-e", word)
	}
	mark := rand.Text()
	script := fmt.Sprintf(`xargs -0 grep -lIiF "$@" 2>/dev/null | while IFS= read -r name; do
	printf '%%s\0' "$name"; head -c %d "$name"; printf %s
done`, maxFile, mark)
	err := d.machine.run(d.ctx, script, args, strings.NewReader(strings.Join(paths, "\x00")), func(r io.Reader) error {
		files := pieces(r, mark)
		for files.Scan() {
			if name, text, _ := bytes.Cut(files.Bytes(), []byte{0}); !yield(string(name), bytes.NewReader(text)) {
				return errEnough
			}
		}
		return files.Err()
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}
