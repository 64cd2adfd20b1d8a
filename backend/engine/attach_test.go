package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestAnAttachmentLandsInAFolderOfItsOwn(t *testing.T) {
	u := newUser(t, "")
	for name, want := range map[string]string{"Résumé 1.pdf": "Résumé 1.pdf", "../../config.yaml": ".._.._config.yaml", "..": "file", "": "file"} {
		path, err := u.engine.Attach(name, []byte(name))
		u.must(err)
		u.equal(filepath.Base(path), want)
		u.equal(filepath.Dir(filepath.Dir(path)), u.home.Path("attachments"))
		data, err := os.ReadFile(path)
		u.must(err)
		u.equal(string(data), name)
	}
	_, err := u.engine.Attach("big", make([]byte, MaxAttachment+1))
	u.has(fmt.Sprint(err), "25 MiB")
}
