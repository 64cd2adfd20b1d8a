package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"hermes/backend/chat"
	"hermes/backend/edit"
)

// An Operation is one change to a skill.
type Operation struct {
	// Action is create, edit, patch, write_file, remove_file or delete.
	Action, Name string
	// Category is for a new skill.
	Category string
	// File is SKILL.md if it is empty.
	File string
	// Text is the whole of the file, or for a patch what takes the place of Old.
	Text, Old string
	All       bool
	// Into names the skill that has taken over from one that is deleted.
	Into string
}

// draft is a skill with changes that are not yet written.
type draft struct {
	Skill
	lesson chat.Lesson
}

// Change checks all operations, and then carries them out as one lesson for each skill that they change.
// Where the agent's writes need approval, it only proposes them.
func (l Library) Change(ctx context.Context, operations ...Operation) (lessons []chat.Lesson, err error) {
	err = l.locked(ctx, func() error {
		drafts, err := l.plan(ctx, operations)
		if err != nil {
			return err
		}
		for _, d := range drafts {
			if l.byAgent() && l.Config.Skills.WriteApproval {
				d.lesson.State = chat.Proposed
			}
			if err := l.commit(&d.lesson); err != nil {
				return err
			}
			lessons = append(lessons, d.lesson)
		}
		return nil
	})
	return lessons, err
}

func (l Library) byAgent() bool { return l.Source.Chat != "" }

func (l Library) plan(ctx context.Context, operations []Operation) (drafts []*draft, err error) {
	all := l.All()
	for _, op := range operations {
		i := slices.IndexFunc(drafts, func(d *draft) bool { return Slug(d.Name) == Slug(op.Name) })
		if i < 0 {
			d, err := l.begin(all, op)
			if err != nil {
				return nil, err
			}
			i, drafts = len(drafts), append(drafts, d)
		} else if op.Action == "create" || op.Action == "delete" || drafts[i].lesson.Shelf != "" {
			return nil, fmt.Errorf("create must be the first operation on %s, and delete the only one", op.Name)
		}
		if op.Action != "delete" {
			err = drafts[i].apply(ctx, op)
		} else if op.Into != "" && !slices.ContainsFunc(drafts[:i], func(d *draft) bool { return d.Name == op.Into }) {
			_, err = usable(all, op.Into)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, d := range drafts {
		d.lesson.Edits = slices.DeleteFunc(d.lesson.Edits, func(e chat.Edit) bool { return e.Old == e.New })
		err = errors.Join(err, l.check(d))
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return len(d.lesson.Edits) == 0 && d.lesson.Shelf == "" }), err
}

func (l Library) begin(all []Skill, op Operation) (*draft, error) {
	s, err := find(all, op.Name)
	if op.Action == "create" {
		if err == nil && s.Hidden != Untrusted {
			return nil, fmt.Errorf("there is a skill named %s already; change that one, or choose another name", s.Name)
		}
		dir, err := l.newFolder(op.Category, op.Name)
		return &draft{Skill{Name: op.Name, Dir: dir, main: Main}, l.newLesson(op.Name, created, dir)}, err
	}
	switch review := l.Source.Teacher == chat.Review; {
	case err != nil:
		return nil, err
	case l.byAgent() && s.Hidden != "":
		return nil, fmt.Errorf("the skill %s cannot be changed: %s", s.Name, s.Hidden)
	case s.Usage.Pinned && (review || l.byAgent() && op.Action == "delete"):
		return nil, fmt.Errorf("the user has pinned %s", s.Name)
	case review && (op.Action == "delete" || s.Origin != Home):
		return nil, errors.New("a review may only add skills and improve those in the profile's own folder")
	case op.Action == "delete":
		lesson, err := l.shelve(s, removed)
		if op.Into != "" {
			lesson.Act = "merged into " + oneLine(op.Into, 64)
		}
		return &draft{s, lesson}, err
	case s.Origin == Bundled: // the changed copy takes its place
		return &draft{s, l.newLesson(s.Name, edited, filepath.Join(l.newRoot(), s.Name))}, nil
	}
	return &draft{s, l.newLesson(s.Name, edited, s.Dir)}, nil
}

// newFolder returns where a new skill goes.
func (l Library) newFolder(category, name string) (string, error) {
	dir := l.newRoot()
	parts := append(strings.FieldsFunc(strings.ToLower(category), func(r rune) bool { return r == '/' }), name)
	if len(parts) > maxDepth {
		return "", fmt.Errorf("the category %q is too deep", category)
	}
	for _, part := range parts {
		if err := checkName(part); err != nil {
			return "", err
		}
		dir = filepath.Join(dir, part)
		if _, err := (Skill{Dir: dir, main: Main}).raw(Main); err == nil {
			return "", fmt.Errorf("%s is the folder of another skill", dir)
		}
	}
	if len(l.Cache.scan(dir, Home)) > 0 { // they would be taken for this one's files
		return "", fmt.Errorf("%s is a category; choose another name", name)
	}
	return dir, nil
}

// supportFolders may take new files.
var supportFolders = []string{"references", "templates", "scripts", "assets"}

func (d *draft) apply(ctx context.Context, op Operation) error {
	e, err := d.edit(op.File)
	if err != nil {
		return err
	}
	top, _, nested := strings.Cut(e.File, "/")
	switch {
	case op.Action == "remove_file" && e.File == d.main:
		return errors.New("a skill needs its SKILL.md; delete removes the whole skill")
	case (op.Action == "remove_file" || op.Action == "patch") && e.New == "":
		return fmt.Errorf("the skill has no file %s", e.File)
	case op.Action == "remove_file":
		e.New = ""
	case op.Action == "patch":
		result, err := edit.Replace(ctx, e.New, op.Old, op.Text, op.All)
		e.New = result.Text
		return err
	case op.Text == "":
		return fmt.Errorf("%s needs the text of the file", op.Action)
	case e.Old == "" && e.File != d.main && (!nested || !slices.Contains(supportFolders, top)):
		return errors.New("a new file must be in " + strings.Join(supportFolders, "/, ") + "/")
	default:
		e.New = op.Text
	}
	return nil
}

// edit returns the draft's edit of a file, which starts out as no change.
func (d *draft) edit(name string) (*chat.Edit, error) {
	name, err := d.file(name)
	if err != nil {
		return nil, err
	}
	if d.Origin == Bundled && len(d.lesson.Edits) == 0 {
		text, _ := d.Read(Main) // it is embedded
		d.lesson.Edits = []chat.Edit{{File: Main, New: text}}
	}
	if i := slices.IndexFunc(d.lesson.Edits, func(e chat.Edit) bool { return e.File == name }); i >= 0 {
		return &d.lesson.Edits[i], nil
	}
	data, err := d.raw(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if !utf8.Valid(data) {
		return nil, fmt.Errorf("%s is not UTF-8 text, so a change to it could not be undone", name)
	}
	d.lesson.Edits = append(d.lesson.Edits, chat.Edit{File: name, Old: string(data), New: string(data)})
	return &d.lesson.Edits[len(d.lesson.Edits)-1], nil
}

// check judges the files as a draft leaves them.
func (l Library) check(d *draft) error {
	if d.lesson.Shelf != "" {
		return nil
	}
	for _, e := range d.lesson.Edits {
		var err error
		if len(e.New) > maxFile {
			err = errors.New("it is over the limit of 1 MiB")
		} else if e.File == d.main {
			err = d.checkMain(e.New)
		}
		if err == nil && l.byAgent() {
			err = l.Screen(addedLines(e))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.File, err)
		}
	}
	return nil
}

func (d *draft) checkMain(text string) error {
	s := describe(text, cmp.Or(d.Name, d.folder()))
	switch {
	case utf8.RuneCountInString(text) > maxMain:
		return errors.New("it is over the limit of 100,000 characters; move the details to files in references/")
	case s.Problem != "":
		return errors.New(s.Problem)
	case s.Name != d.Name && d.Problem == "":
		return fmt.Errorf("the name in its front matter must be %s", d.Name)
	case d.lesson.Act == created && strings.TrimSpace(s.front.Description) == "":
		return errors.New("it must start with front matter: a line of ---, then name: and description:, then another ---")
	case d.lesson.Act == created && utf8.RuneCountInString(s.front.Description) > maxDescription:
		return errors.New("its description is over the limit of 1,024 characters")
	}
	return nil
}

func addedLines(e chat.Edit) string {
	had := map[string]bool{}
	for line := range strings.Lines(e.Old) {
		had[strings.TrimSpace(line)] = true
	}
	var added strings.Builder
	for line := range strings.Lines(e.New) {
		if line = strings.TrimSpace(line); !had[line] {
			added.WriteString(line + "\n")
		}
	}
	return added.String()
}
