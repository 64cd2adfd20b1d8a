package bridge

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/diff"
	"hermes/backend/engine"
	"hermes/backend/git"
	"hermes/backend/session"
)

// Review serves the review pane and rewinding. Each call starts with the id of a chat.
type Review struct{ service }

// inChat runs do on a conversation, for its result.
func inChat[T any](s service, id string, do func(*session.Session) (T, error)) (result T, err error) {
	err = s.with(id, func(live *session.Session) (err error) {
		result, err = do(live)
		return err
	})
	return result, err
}

func (r *Review) inRepository(id string, do func(*git.Repository) error) error {
	return r.with(id, func(s *session.Session) error {
		repo, err := r.engine.Review(s).Repository(r.ctx)
		if err != nil {
			return err
		}
		return do(repo)
	})
}

// Status returns the state of the working tree.
func (r *Review) Status(id string) (status git.Status, err error) {
	err = r.inRepository(id, func(repo *git.Repository) (err error) {
		status, err = repo.Status(r.ctx)
		return err
	})
	return status, err
}

// Subject returns that of the latest commit.
func (r *Review) Subject(id string) (subject string, err error) {
	err = r.inRepository(id, func(repo *git.Repository) error {
		subject = strings.Join(repo.Subjects(r.ctx, 1), "")
		return nil
	})
	return subject, err
}

// Changes lists what the agent changed in the area "turn" or "chat".
func (r *Review) Changes(id, area string) (engine.Changes, error) {
	return inChat(r.service, id, func(s *session.Session) (engine.Changes, error) {
		return r.engine.Review(s).Changes(r.ctx, git.Area(area))
	})
}

// Patches returns the diffs of files in one of those areas, or in "staged" or "unstaged".
func (r *Review) Patches(id, area string, files []diff.File) ([]diff.Patch, error) {
	return inChat(r.service, id, func(s *session.Session) ([]diff.Patch, error) {
		return r.engine.Review(s).Patches(r.ctx, git.Area(area), files)
	})
}

// Stage stages a file, or only the hunk with the given id.
func (r *Review) Stage(id string, f diff.File, hunk string) error {
	return r.inRepository(id, func(repo *git.Repository) error { return repo.Stage(r.ctx, f, hunk) })
}

// Unstage is the inverse of Stage.
func (r *Review) Unstage(id string, f diff.File, hunk string) error {
	return r.inRepository(id, func(repo *git.Repository) error { return repo.Unstage(r.ctx, f, hunk) })
}

// StageAll stages all but conflicts.
func (r *Review) StageAll(id string) error {
	return r.inRepository(id, func(repo *git.Repository) error { return repo.StageAll(r.ctx) })
}

// UnstageAll is the inverse of StageAll.
func (r *Review) UnstageAll(id string) error {
	return r.inRepository(id, func(repo *git.Repository) error { return repo.UnstageAll(r.ctx) })
}

// Revert discards a file's unstaged changes, or only the hunk with the given id. Undo brings them back.
func (r *Review) Revert(id string, f diff.File, hunk string) error {
	return r.with(id, func(s *session.Session) error { return r.engine.Review(s).Revert(r.ctx, f, hunk) })
}

// Plan says what a rewind to a message would do.
func (r *Review) Plan(id string, message int64) (engine.RewindPlan, error) {
	return inChat(r.service, id, func(s *session.Session) (engine.RewindPlan, error) {
		return r.engine.Checkpoints.Plan(r.ctx, s, message)
	})
}

// Preview shows what that rewind would do to one file.
func (r *Review) Preview(id string, message int64, f diff.File) (diff.Patch, error) {
	return inChat(r.service, id, func(s *session.Session) (diff.Patch, error) {
		return r.engine.Checkpoints.Preview(s, message, f.Path)
	})
}

// Rewind goes back to just before a message.
func (r *Review) Rewind(id string, to engine.Rewind) (engine.Rewound, error) {
	return inChat(r.service, id, func(s *session.Session) (engine.Rewound, error) {
		return r.engine.Checkpoints.Rewind(r.ctx, s, to)
	})
}

// Undo takes back the latest rewind or revert.
func (r *Review) Undo(id string) (engine.Rewound, error) {
	return inChat(r.service, id, func(s *session.Session) (engine.Rewound, error) { return r.engine.Checkpoints.Undo(r.ctx, s) })
}

// Branched is a new chat, and the message before which it ends.
type Branched struct {
	ID     string     `json:"id"`
	Prompt chat.Input `json:"prompt"`
}

// Branch starts a chat with all that came before a message.
func (r *Review) Branch(id string, message int64) (Branched, error) {
	return inChat(r.service, id, func(s *session.Session) (b Branched, err error) {
		b.ID, b.Prompt, err = engine.Branch(s, message)
		return b, err
	})
}

// ReviewStreams names the types of its streams, so that the front end gets them too.
type ReviewStreams struct {
	News engine.ReviewNews `json:"news"`
	Job  GitJob            `json:"job"`
}

func (s service) reviewStreams() map[string]stream {
	return map[string]stream{"review": streamOf(s.watchReview), "git": streamOf(s.runGitJob)}
}

// reviewWatch says whose files to watch, and whether the working tree is on show.
type reviewWatch struct {
	Chat string `json:"chat"`
	Tree bool   `json:"tree"`
}

// watchReview sends news again whenever it gets a message.
func (s service) watchReview(ctx context.Context, w reviewWatch, p pipe[struct{}, engine.ReviewNews]) error {
	return s.with(w.Chat, func(live *session.Session) error {
		s.engine.Review(live).Watch(ctx, w.Tree, p.in, p.send)
		return nil
	})
}

// GitJob is something that may take long. It is a stream, and not a call, so that closing it stops it.
type GitJob struct {
	Chat string `json:"chat"`
	Do   string `json:"do" ts_type:"'describe' | 'commit' | 'commit all' | 'push' | 'pull request'"`
	// Message is that of a commit.
	Message     string           `json:"message,omitempty"`
	PullRequest *git.PullRequest `json:"pullRequest,omitempty"`
}

// runGitJob sends one result. A job must not run twice, so after a lost connection the front end asks for none.
func (s service) runGitJob(ctx context.Context, job *GitJob, p pipe[struct{}, string]) error {
	if job == nil {
		return errors.New("the connection was lost, which stopped it; check how far it got")
	}
	result, err := inChat(s, job.Chat, func(live *session.Session) (string, error) {
		review := s.engine.Review(live)
		repo, err := review.Repository(ctx)
		if err != nil {
			return "", err
		}
		switch job.Do {
		case "describe":
			return review.CommitMessage(ctx)
		case "commit", "commit all":
			return repo.Commit(ctx, job.Message, job.Do == "commit all")
		case "push":
			return repo.Push(ctx)
		case "pull request":
			return repo.OpenPullRequest(ctx, *cmp.Or(job.PullRequest, &git.PullRequest{}))
		}
		return "", errors.New("there is no such job")
	})
	if err == nil {
		p.send(result)
	}
	return err
}
