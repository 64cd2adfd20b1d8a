package kanban

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hermes/backend/fsutil"
)

// MaxAttachment is the size of the largest.
const MaxAttachment = 25 << 20

// Attachment is a file that is kept with a task.
type Attachment struct {
	ID          int64  `json:"id"`
	TaskID      string `json:"-"`
	Filename    string `json:"filename"`
	ContentType string `json:"content_type"`
	Size        int64  `json:"size"`
	UploadedBy  string `json:"uploaded_by"`
	CreatedAt   int64  `json:"created_at"`
	Path        string `json:"path" gorm:"-"`
}

// Upload is a file to attach. ContentType may be empty.
type Upload struct {
	Name, ContentType string
	Data              []byte
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is over the limit of %d MiB", name, MaxAttachment>>20)
}

func credentialError(name string) error {
	return fmt.Errorf("%s may hold credentials, and every profile can read a board, so it is not attached", name)
}

func holdsCredentials(name string) bool {
	name = strings.ToLower(name)
	variant, isEnv := strings.CutPrefix(name, ".env.")
	return isEnv && !slices.Contains([]string{"example", "sample", "template"}, variant) ||
		slices.Contains(strings.Fields(".env .netrc .npmrc .pypirc .git-credentials credentials id_rsa id_ecdsa id_ed25519"), name)
}

// ReadUpload reads a file, unless its name or secret says that it holds credentials.
func ReadUpload(path string, secret func(path string) bool) (Upload, error) {
	target := fsutil.Resolve(path)
	switch info, err := os.Stat(target); {
	case secret(path) || secret(target) || holdsCredentials(filepath.Base(target)):
		return Upload{}, credentialError(path)
	case err != nil:
		return Upload{}, err
	case !info.Mode().IsRegular():
		return Upload{}, fmt.Errorf("%s is not a plain file", path)
	case info.Size() > MaxAttachment:
		return Upload{}, tooLarge(path)
	}
	data, err := os.ReadFile(target)
	return Upload{Name: filepath.Base(path), Data: data}, err
}

// Attach keeps a file with a task.
func (b *Boards) Attach(by Actor, id string, file Upload) (a Attachment, err error) {
	err = b.write(by, func(x *tx) error {
		t, err := x.ownOrMade(id)
		if err == nil {
			a, err = x.attach(t.ID, file)
		}
		return err
	})
	return a, err
}

// Detach removes an attachment.
func (b *Boards) Detach(by Actor, id int64) error {
	var a Attachment
	err := b.write(by, func(x *tx) error {
		if err := x.Find(&a, id).Error; err != nil || a.ID == 0 {
			return cmp.Or(err, fmt.Errorf("there is no attachment %d", id))
		}
		return cmp.Or(x.Delete(&a).Error, x.log(a.TaskID, "detached", a.Filename))
	})
	if err != nil {
		return err
	}
	return os.RemoveAll(filepath.Dir(b.attachmentPath(a)))
}

func (x *tx) attach(id string, file Upload) (Attachment, error) {
	a := Attachment{TaskID: id, Filename: plainName(file.Name), Size: int64(len(file.Data)), UploadedBy: x.by.Name}
	a.ContentType = cmp.Or(oneLine(file.ContentType), mime.TypeByExtension(filepath.Ext(a.Filename)), http.DetectContentType(file.Data))
	if a.Size > MaxAttachment {
		return a, tooLarge(a.Filename)
	} else if holdsCredentials(a.Filename) {
		return a, credentialError(a.Filename)
	}
	if err := x.keep(&a, file.Data); err != nil {
		return a, err
	}
	return a, x.log(id, "attached", a.Filename)
}

func (x *tx) keep(a *Attachment, data []byte) error {
	if err := x.Create(a).Error; err != nil {
		return err
	}
	a.Path = x.boards.attachmentPath(*a)
	// A link that was put where the file will be must not lead the write elsewhere.
	dir := filepath.Dir(a.Path)
	if err := os.RemoveAll(dir); err != nil {
		return err
	} else if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(a.Path, data, 0o600)
}

// plainName returns the last part of a path, in a form that every system can store.
func plainName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.TrimSpace(name[strings.LastIndexAny(name, `/\`)+1:]))
	if name = strings.ToValidUTF8(name[max(0, len(name)-200):], ""); !filepath.IsLocal(name) || name == "." {
		return "file"
	}
	return name
}

// Python Hermes keeps its own in kanban/attachments.
func (b *Boards) attachmentDir(id string) string { return b.path("kanban", "files", id) }

func (b *Boards) attachmentPath(a Attachment) string {
	return filepath.Join(b.attachmentDir(a.TaskID), strconv.FormatInt(a.ID, 10), a.Filename)
}
