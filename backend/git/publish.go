package git

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// patience is how long a push, with its hooks, or a call of gh may take.
const patience = 10 * time.Minute

var errSlow = fmt.Errorf("it was stopped after %v with no end in sight", patience)

// Push sends the branch to one of the same name on its remote, never by force,
// and makes that its upstream unless it already follows a namesake. It returns where it went.
func (r *Repository) Push(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errSlow)
	defer cancel()
	ref, err := r.branchRef(ctx)
	if err != nil {
		return "", err
	}
	out, err := r.look(ctx, "for-each-ref", "--format=%(push:remotename)%00%(upstream:remoteref)%00", ref)
	if err != nil {
		return "", err
	}
	known := fields(out)
	if len(known) < 2 {
		return "", errors.New("there is no commit to push yet")
	}
	remote, err := r.remote(ctx, known[0])
	if err != nil {
		return "", err
	}
	args := []string{"push", "--quiet"}
	if known[1] != ref {
		args = append(args, "--set-upstream")
	}
	if _, err := r.do(ctx, "", append(args, "--", remote, ref+":"+ref)...); err != nil {
		return "", explainPush(err)
	}
	return remote + "/" + strings.TrimPrefix(ref, "refs/heads/"), nil
}

func (r *Repository) branchRef(ctx context.Context) (string, error) {
	ref, err := r.look(ctx, "symbolic-ref", "--quiet", "HEAD")
	if exitedWith(err, 1) {
		err = errors.New("HEAD is detached; switch to a branch first")
	}
	return strings.TrimSpace(ref), err
}

// remote returns the configured one, else origin, else the only one.
func (r *Repository) remote(ctx context.Context, configured string) (string, error) {
	out, err := r.look(ctx, "remote")
	switch remotes := strings.Fields(out); {
	case err != nil:
		return "", err
	case configured != "" && configured != ".":
		return configured, nil
	case slices.Contains(remotes, "origin"):
		return "origin", nil
	case len(remotes) == 1:
		return remotes[0], nil
	case len(remotes) == 0:
		return "", errors.New("this repository has no remote; add one with git remote add")
	}
	return "", errors.New("this repository has several remotes and none is origin; set remote.pushDefault")
}

var needsSignIn = regexp.MustCompile(`terminal prompts disabled|Authentication failed|Permission denied \(|Host key verification failed`)

func explainPush(err error) error {
	if needsSignIn.MatchString(err.Error()) {
		return fmt.Errorf("the remote wants you to sign in, which cannot be done from here; set up a credential helper or an SSH agent, or push from a terminal:\n%w", err)
	}
	return fmt.Errorf("the push failed:\n%w", err)
}

// PullRequest is what the user says of one.
type PullRequest struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Draft bool   `json:"draft"`
	// Branch, unless it is empty, is made at HEAD and switched to first.
	Branch string `json:"branch"`
}

var address = regexp.MustCompile(`https?://\S+`)

// OpenPullRequest pushes the branch, opens a pull request for it through gh,
// and returns its address, or that of the one that is open already.
func (r *Repository) OpenPullRequest(ctx context.Context, pr PullRequest) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errSlow)
	defer cancel()
	if strings.TrimSpace(pr.Title) == "" {
		return "", errors.New("give the pull request a title")
	}
	if _, err := r.find("gh"); err != nil {
		return "", errors.New("opening a pull request needs gh, the GitHub CLI; install it from cli.github.com and run gh auth login")
	}
	gh := func(input string, args ...string) (string, error) {
		return r.run(ctx, call{program: "gh", args: args, input: input})
	}
	// It also fails if one account of several has lapsed, so only the plain case stops us before the push.
	if _, err := gh("", "auth", "status"); err != nil && !strings.Contains(err.Error(), "Logged in to") {
		return "", fmt.Errorf("gh is not signed in; run gh auth login in a terminal:\n%w", err)
	}
	if err := r.leaveTrunk(ctx, strings.TrimSpace(pr.Branch)); err != nil {
		return "", err
	}
	if _, err := r.Push(ctx); err != nil {
		return "", err
	}
	args := []string{"pr", "create", "--title=" + pr.Title, "--body-file=-"}
	if pr.Draft {
		args = append(args, "--draft")
	}
	out, err := gh(pr.Body, args...)
	if err != nil && strings.Contains(err.Error(), "already exists") {
		out = err.Error()
	}
	if url := address.FindString(out); url != "" {
		return url, nil
	}
	if err == nil {
		err = errors.New("gh gave no address for it")
	}
	return "", fmt.Errorf("the branch was pushed, but no pull request is known to be open:\n%w", err)
}

// leaveTrunk makes sure that asking for a review does not push straight to the branch that it is meant to protect.
func (r *Repository) leaveTrunk(ctx context.Context, to string) error {
	ref, err := r.branchRef(ctx)
	switch branch := strings.TrimPrefix(ref, "refs/heads/"); {
	case to != "" && to != branch:
		_, err = r.do(ctx, "", "switch", "--quiet", "--no-track", "--create="+to)
	case r.isTrunk(branch):
		err = fmt.Errorf("a pull request needs a branch other than %s; name a new one", branch)
	}
	return err
}
